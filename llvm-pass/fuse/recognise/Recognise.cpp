#include "fuse/recognise/Recognise.h"

#include "fuse/model/Kernel.h"
#include "kmpc/Fortran.h"
#include "kmpc/Marks.h"
#include "kmpc/Parallel.h"
#include "support/CallGraph.h"
#include "support/Simplify.h"
#include "llvm/IR/Assumptions.h"
#include "llvm/Transforms/Utils/Local.h"

namespace xteam::fuse {

/// A team's flag for the last iteration is set by one of its threads, so the
/// others could not repeat the code that reads it.
static bool readsLastFlag(const CombinedLoops &Combined) {
  return any_of(Combined.values(), [](const DistributeHalf &Half) {
    return any_of(Half.IsLast->users(), IsaPred<LoadInst>);
  });
}

/// Returns whether the kernel has team code, whose variables are globalised.
static Expected<bool> markLoopsAndRegions(const Kernel &K, Reading As,
                                          Constructs &Found) {
  Function &F = K.F;
  Expected<bool> HasFlangTeams = markCallbackLoops(F, Level::Teams, Found);
  if (!HasFlangTeams)
    return HasFlangTeams.takeError();
  const bool HasFlangRows = *HasFlangTeams && kmpc::hasCall(F, Fn::Parallel);
  const bool IsOnStack =
      K.Environment.isSpmd() || kmpc::isFromFlang(*F.getParent());
  if (HasFlangRows || (As == Reading::AsWritten && IsOnStack))
    globaliseTeamVariables(F);

  Expected<CombinedLoops> Combined = markDistributeLoops(
      F, any_of(findReached(K.Original), [](const Function *Part) {
        return getAssumptions(*Part).contains(marks::DistSchedule);
      }));
  if (!Combined)
    return Combined.takeError();
  if (As == Reading::AsWritten && readsLastFlag(*Combined))
    return refuse(
        "it has a 'lastprivate' clause on a combined loop whose threads cannot "
        "be regrouped; store the value in the last iteration");
  if (Error Refusal = markRegions(F, *Combined, Found))
    return Refusal;

  if (As == Reading::Regrouped && kmpc::hasCall(F, Fn::Parallel) &&
      all_of(Found.Regions, std::mem_fn(&Region::IsCombined)))
    if (Error Refusal = markNestedRegions(F, Found))
      return Refusal;
  return HasFlangRows || Found.RegionsAreNested || !K.Environment.isSpmd();
}

/// Nothing unless the kernel is no more than its `distribute` loops.
static std::optional<Mapping>
findRegrouping(Function &F, ArrayRef<Region> Regions, bool HasTeamCode) {
  SmallVector<LoopNest> Outer = findLoops(F);
  erase_if(Outer, [](const LoopNest &L) { return !L.isOuter(); });
  if (Outer.empty() ||
      !all_equal(map_range(Outer, std::mem_fn(&LoopNest::level))))
    return std::nullopt;

  const bool IsCombined = Outer.front().level() == Level::Grid;
  if (!IsCombined && Regions.empty())
    return Mapping::ThreadPerTeam;
  const DominatorTree DT(F);
  const LoopInfo LI(DT);
  const bool RegionsFit = all_of(Regions, [&](const Region &R) {
    return IsCombined ? R.IsCombined
                      : Outer.front().contains(&R.Entry->front(), LI);
  });
  if (!RegionsFit || (!IsCombined && (Outer.size() > 1 || !HasTeamCode)))
    return std::nullopt;
  if (!IsCombined)
    return Mapping::GroupPerTeam;
  return HasTeamCode ? Mapping::GridWithTeamCode : Mapping::Grid;
}

/// `single` and its like become tests of the thread's number.
static void expandOneThreadConstructs(Function &F) {
  for (const kmpc::OneThreadCall Ask : kmpc::OneThreadCall::in(F)) {
    IRBuilder<> B(Ask.Call);
    Value *Thread = kmpc::emitCall(B, Fn::ThreadNumber, B.getInt32Ty());
    Ask->replaceAllUsesWith(B.CreateZExt(
        B.CreateICmpEQ(Thread, Ask.chosenThread()), Ask->getType()));
    Ask->eraseFromParent();
  }
  for (CallInst *End : kmpc::callsTo(F, Fn::EndOneThread))
    End->eraseFromParent();
}

static void makeBarriersJoinGroups(Function &F, Mapping Map) {
  for (CallInst *Barrier : kmpc::callsTo(F, Fn::Barrier)) {
    syncGroupBefore(Barrier, Map);
    Barrier->eraseFromParent();
  }
}

/// An alias scope holds for one execution of its code, and later steps
/// interleave several.
static void removeAliasScopes(Function &F) {
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    I.setMetadata(LLVMContext::MD_alias_scope, nullptr);
    I.setMetadata(LLVMContext::MD_noalias, nullptr);
    if (isa<NoAliasScopeDeclInst>(I))
      I.eraseFromParent();
  }
}

void removeUnusedQueries(Function &F) {
  for (CallInst *Query :
       kmpc::callsTo(F, {Fn::GlobalThreadNumber, Fn::HardwareTeamSize,
                         Fn::ReductionBuffer, Fn::NumThreads}))
    if (Query->use_empty())
      Query->eraseFromParent();
}

Expected<Constructs> recognise(const Kernel &K, Reading As) {
  inlineCallees(K.F);
  removeUnreachableBlocks(K.F);
  dropLoopVersions(K.F);
  Constructs Found;
  Expected<bool> HasTeamCode = markLoopsAndRegions(K, As, Found);
  if (!HasTeamCode)
    return HasTeamCode.takeError();
  const auto Map = As == Reading::AsWritten
                       ? Mapping::TeamPerTeam
                       : findRegrouping(K.F, Found.Regions, *HasTeamCode);
  if (!Map || (As == Reading::AsWritten && Found.Regions.empty()))
    return refuse("it has no distribute loop or parallel region in sight; "
                  "spread the work with 'teams distribute parallel for'");
  Found.Map = *Map;

  kmpc::removeStartAndEnd(K.F);
  makeBarriersJoinGroups(K.F, Found.Map);
  expandOneThreadConstructs(K.F);
  removeAliasScopes(K.F);
  removeNeedlessLifetimes(K.F);
  promoteVariables(K.F);
  if (Error Refusal = markReductions(K.F, Found))
    return Refusal;
  if (Error Refusal = unwrapDescriptors(K.F))
    return Refusal;
  return Found;
}

} // namespace xteam::fuse
