#include "fuse/recognise/Recognise.h"

#include "fuse/model/Kernel.h"
#include "kmpc/Marks.h"
#include "kmpc/Parallel.h"
#include "support/CallGraph.h"
#include "support/Emit.h"
#include "support/Simplify.h"
#include "llvm/IR/Assumptions.h"
#include "llvm/Transforms/Utils/Local.h"

namespace xteam::fuse {

using kmpc::ParallelCall;

/// Null if the clauses allow every thread.
static Value *emitThreadLimit(IRBuilderBase &B, ParallelCall Open) {
  Value *Limit = B.CreateSelect(B.CreateIsNull(Open.condition()), B.getInt32(1),
                                Open.numThreads());
  const auto *Known = dyn_cast<ConstantInt>(Limit);
  return Known && Known->isMinusOne() ? nullptr : Limit;
}

/// Replaces the runtime call that opens a region by a call of its function.
static Expected<Region> callRegionDirectly(ParallelCall Open, bool IsCombined) {
  Function *Body = Open.region();
  if (!Body || Body->arg_size() < ParallelCall::FirstCapture || !Open.isPlain())
    return refuse("a parallel region is not in the form that clang emits");

  IRBuilder<> B(Open.Call);
  Value *ThreadLimit = emitThreadLimit(B, Open);
  BasicBlock *Entry = Open->getParent()->splitBasicBlock(Open.Call, "parallel");
  BasicBlock *Exit = Entry->splitBasicBlock(Open->getNextNode(), "joined");
  // Inlining splits the block of the call, and `Entry` must stay the first.
  Entry->splitBasicBlock(Open.Call);

  Value *ThreadNumber = createStackSlot(*Open->getFunction(), B.getInt32Ty());
  B.SetInsertPoint(Open.Call);
  B.CreateStore(kmpc::emitGlobalThreadNumber(B, Open.location()), ThreadNumber);
  SmallVector<Value *> Args;
  for (const Argument &Parameter : Body->args()) {
    Value *Passed = ThreadNumber;
    if (Parameter.getArgNo() >= ParallelCall::FirstCapture)
      Passed = B.CreateLoad(
          B.getPtrTy(), B.CreateConstGEP1_32(B.getPtrTy(), Open.captures(),
                                             Parameter.getArgNo() -
                                                 ParallelCall::FirstCapture));
    Args.push_back(B.CreatePointerCast(Passed, Parameter.getType()));
  }
  B.CreateCall(Body, Args);
  Open->eraseFromParent();
  return Region{{Entry, Exit}, ThreadLimit, IsCombined};
}

/// Returns whether the kernel has team code, whose variables are globalised.
static Expected<bool> markLoopsAndRegions(const Kernel &K, Constructs &Found) {
  Function &F = K.F;
  Expected<bool> HasFlangTeams = markCallbackLoops(F, Level::Teams, Found);
  if (!HasFlangTeams)
    return HasFlangTeams.takeError();
  const bool HasFlangRows = *HasFlangTeams && kmpc::hasCall(F, Fn::Parallel);
  if (HasFlangRows)
    globaliseTeamVariables(F);

  Expected<CombinedLoops> Combined = markDistributeLoops(
      F, any_of(findReached(K.Original), [](const Function *Part) {
        return getAssumptions(*Part).contains(marks::DistSchedule);
      }));
  if (!Combined)
    return Combined.takeError();

  SmallVector<DistributeHalf> Halves;
  for (const ParallelCall Open : ParallelCall::in(F)) {
    Halves.push_back(Combined->lookup(Open.Call));
    Expected<Region> Opened =
        callRegionDirectly(Open, Combined->contains(Open.Call));
    if (!Opened)
      return Opened.takeError();
    Found.Regions.push_back(*Opened);
  }
  inlineCallees(F);

  for (auto [Within, Around] : zip(Found.Regions, Halves))
    if (Error Refusal = markForLoops(F, Within, Around))
      return Refusal;
  for (const Level Among : {Level::Grid, Level::Lanes})
    if (Error Refusal = markCallbackLoops(F, Among, Found).takeError())
      return Refusal;
  return HasFlangRows || !K.Environment.isSpmd();
}

static Expected<Mapping> findMapping(Function &F, ArrayRef<Region> Regions,
                                     bool HasTeamCode) {
  SmallVector<LoopNest> Outer = findLoops(F);
  erase_if(Outer, [](const LoopNest &L) { return !L.isOuter(); });
  if (Outer.empty())
    return refuse("it has no distribute loop; spread the work with "
                  "'teams distribute parallel for'");
  if (!all_equal(map_range(Outer, std::mem_fn(&LoopNest::level))))
    return refuse("it mixes 'distribute' and 'distribute parallel for' loops; "
                  "give each kind a target region of its own");

  const bool IsCombined = Outer.front().level() == Level::Grid;
  if (!IsCombined && Regions.empty())
    return Mapping::ThreadPerTeam;
  const DominatorTree DT(F);
  const LoopInfo LI(DT);
  const bool RegionsFit = all_of(Regions, [&](const Region &R) {
    return IsCombined ? R.IsCombined
                      : Outer.front().contains(&R.Entry->front(), LI);
  });
  if (!RegionsFit || (!IsCombined && Outer.size() > 1))
    return refuse("it has a parallel region beside a distribute loop; give "
                  "each a target region of its own");

  if (IsCombined)
    return HasTeamCode ? Mapping::GridWithTeamCode : Mapping::Grid;
  if (!HasTeamCode)
    return refuse("it has a parallel region in a 'loop' construct; use 'teams "
                  "distribute'");
  return Mapping::GroupPerTeam;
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

/// Their only readers were the calls that have become markers. Left in, they
/// would count as the body asking for its thread.
static void removeUnusedQueries(Function &F) {
  for (CallInst *Query :
       kmpc::callsTo(F, {Fn::GlobalThreadNumber, Fn::HardwareTeamSize,
                         Fn::ReductionBuffer, Fn::NumThreads}))
    if (Query->use_empty())
      Query->eraseFromParent();
}

Expected<Constructs> recognise(const Kernel &K) {
  inlineCallees(K.F);
  removeUnreachableBlocks(K.F);
  Constructs Found;
  Expected<bool> HasTeamCode = markLoopsAndRegions(K, Found);
  if (!HasTeamCode)
    return HasTeamCode.takeError();
  if (Error Refusal =
          findMapping(K.F, Found.Regions, *HasTeamCode).moveInto(Found.Map))
    return Refusal;

  kmpc::removeStartAndEnd(K.F);
  makeBarriersJoinGroups(K.F, Found.Map);
  removeAliasScopes(K.F);
  removeNeedlessLifetimes(K.F);
  promoteVariables(K.F);
  if (Error Refusal = markReductions(K.F, Found))
    return Refusal;
  if (Error Refusal = unwrapDescriptors(K.F))
    return Refusal;
  removeUnusedQueries(K.F);
  return Found;
}

} // namespace xteam::fuse
