add_library(XteamPass MODULE
  FoldLanes.cpp
  FoldLanesWidths.cpp
  KeepOnlyLines.cpp
  Plugin.cpp
  flang/Passes.cpp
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
