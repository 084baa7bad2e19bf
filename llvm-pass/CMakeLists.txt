add_library(XteamPass MODULE
  CheckTeamCalls.cpp
  FindReducedItems.cpp
  FloatBits.cpp
  FoldLanes.cpp
  FoldLanesWidths.cpp
  InlineOpenMP.cpp
  InlineRuntime.cpp
  InReduction.cpp
  KeepOnlyLines.cpp
  Launch.cpp
  PlanAttribute.cpp
  Plugin.cpp
  StockObjects.cpp
  flang/Passes.cpp
  flang/Schedules.cpp
  repair/Captures.cpp
  repair/FlangConstructs.cpp
  repair/Globalise.cpp
  repair/LargeLocals.cpp
  repair/Lastprivate.cpp
  repair/LockedRegions.cpp
  repair/MemoryEffects.cpp
  repair/ReductionHelpers.cpp
  repair/Repair.cpp
  repair/SectionBases.cpp
  repair/SerialTeams.cpp
  repair/SimdHints.cpp
  repair/SpmdConversion.cpp
  repair/StrayTemporaries.cpp
  repair/TargetVariables.cpp
  repair/TaskBodies.cpp
  repair/TeamVariables.cpp
  repair/UnitNames.cpp
)
target_include_directories(XteamPass PRIVATE .)
target_link_libraries(XteamPass PRIVATE XteamLLVM XteamAbi)
target_precompile_headers(XteamPass PRIVATE
  <llvm/Analysis/LoopInfo.h>
  <llvm/Analysis/OptimizationRemarkEmitter.h>
  <llvm/IR/Dominators.h>
  <llvm/IR/IRBuilder.h>
  <llvm/IR/InstIterator.h>
  <llvm/IR/IntrinsicInst.h>
  <llvm/IR/Module.h>
  <llvm/IR/PassManager.h>
  <llvm/IR/PatternMatch.h>
)

add_subdirectory(frontend)
add_subdirectory(reduce)
