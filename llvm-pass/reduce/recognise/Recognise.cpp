// Flattens a kernel and its parallel regions into one function, and works out
// its shape from the loops that it holds.

#include "Recognise.h"

#include "frontend/Marks.h"
#include "reduce/support/Calls.h"
#include "reduce/support/Inlining.h"
#include "reduce/support/Memory.h"
#include "reduce/support/Simplify.h"
#include "llvm/IR/Assumptions.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace xteam {

const Region *Directives::regionOf(const Instruction *I,
                                   const DominatorTree &DT) const {
  const auto *Found =
      find_if(Regions, [&](const Region &R) { return R.contains(I, DT); });
  return Found != Regions.end() ? Found : nullptr;
}

bool Directives::isSequential(const Instruction *I,
                              const DominatorTree &DT) const {
  return !regionOf(I, DT) || any_of(ParallelMerges, [&](BlockRange Merge) {
    return Merge.contains(I, DT);
  });
}

/// Null if the clauses allow every thread.
static Value *emitThreadLimit(IRBuilderBase &B, const CallInst &Open) {
  Value *Limit =
      B.CreateSelect(B.CreateIsNull(Open.getArgOperand(ConditionArgument)),
                     B.getInt32(1), Open.getArgOperand(ThreadsArgument));
  const auto *Known = dyn_cast<ConstantInt>(Limit);
  return Known && Known->isMinusOne() ? nullptr : Limit;
}

/// Replaces the runtime call that opens a region by a call of its function.
static Expected<Region> callRegionDirectly(CallInst &Open, bool IsCombined) {
  auto *Body = dyn_cast<Function>(Open.getArgOperand(RegionArgument));
  const auto *IsStrict =
      dyn_cast<ConstantInt>(Open.getArgOperand(FlagsArgument));
  if (!Body || Body->arg_size() < 2 || !IsStrict || !IsStrict->isZero())
    return refuse("a parallel region is not in the form that clang emits");

  IRBuilder<> B(&Open);
  Value *ThreadLimit = emitThreadLimit(B, Open);
  BasicBlock *Entry = Open.getParent()->splitBasicBlock(&Open, "parallel");
  BasicBlock *Exit = Entry->splitBasicBlock(Open.getNextNode(), "joined");
  // Inlining splits the block of the call; this one must stay the first.
  Entry->splitBasicBlock(&Open);

  Function &F = *Open.getFunction();
  IRBuilder<> Top(&F.getEntryBlock(), F.getEntryBlock().begin());
  Value *ThreadNumber = Top.CreateAlloca(Top.getInt32Ty());
  B.SetInsertPoint(&Open);
  B.CreateStore(B.CreateCall(F.getParent()->getOrInsertFunction(
                                 "__kmpc_global_thread_num", B.getInt32Ty(),
                                 B.getPtrTy()),
                             Open.getArgOperand(LocationArgument)),
                ThreadNumber);
  SmallVector<Value *> Args;
  for (const Argument &Parameter : Body->args()) {
    const unsigned Index = Parameter.getArgNo();
    Value *Passed = Index < 2
                        ? ThreadNumber
                        : B.CreateLoad(B.getPtrTy(),
                                       B.CreateConstGEP1_32(
                                           B.getPtrTy(),
                                           Open.getArgOperand(CapturesArgument),
                                           Index - 2));
    Args.push_back(B.CreatePointerCast(Passed, Parameter.getType()));
  }
  B.CreateCall(Body, Args);
  Open.eraseFromParent();
  return Region{{Entry, Exit}, ThreadLimit, IsCombined};
}

static Error markLoopsAndRegions(Function &F, Directives &Found) {
  if (Error Refusal = markCallbackLoops(F, Level::Teams, Found))
    return Refusal;
  Expected<CombinedRegions> Combined = markDistributeLoops(F, Found);
  if (!Combined)
    return Combined.takeError();
  SmallVector<DistributeHalf> Halves;
  for (CallInst *Open : callsTo(F, "__kmpc_parallel_60")) {
    Halves.push_back(Combined->lookup(Open));
    Expected<Region> Opened =
        callRegionDirectly(*Open, Combined->contains(Open));
    if (!Opened)
      return Opened.takeError();
    Found.Regions.push_back(*Opened);
  }
  inlineCallees(F);
  for (auto [Within, Around] : zip(Found.Regions, Halves))
    if (Error Refusal = markForLoops(F, Within, Around))
      return Refusal;
  if (Error Refusal = markCallbackLoops(F, Level::Grid, Found))
    return Refusal;
  return markCallbackLoops(F, Level::Lanes, Found);
}

static Expected<abi::LoopShape> findShape(Function &F,
                                          const Directives &Found) {
  const DominatorTree DT(F);
  const LoopInfo LI(DT);
  const SmallVector<WorkLoop> Loops = findLoops(F);
  SmallVector<WorkLoop> Outer;
  for (const WorkLoop &L : Loops)
    if (L.level() != Level::Lanes)
      Outer.push_back(L);
  if (Outer.empty())
    return refuse("it has no distribute loop; spread the work with "
                  "'teams distribute parallel for'");
  const Level Sharing = Outer.front().level();
  if (any_of(Outer, [&](const WorkLoop &L) { return L.level() != Sharing; }))
    return refuse("it mixes 'distribute' and 'distribute parallel for' loops; "
                  "give each kind a target region of its own");

  if (Sharing == Level::Teams && Found.Regions.empty())
    return abi::LoopShape::Flat;
  const bool RegionsFit = all_of(Found.Regions, [&](const Region &R) {
    return Sharing == Level::Grid
               ? R.IsCombined
               : Outer.front().contains(&R.Entry->front(), LI);
  });
  if (!RegionsFit || (Sharing == Level::Teams && Outer.size() > 1))
    return refuse("it has a parallel region beside a distribute loop; give "
                  "each a target region of its own");
  return Sharing == Level::Grid ? abi::LoopShape::Grid : abi::LoopShape::Rows;
}

/// Every thread runs the kernel's code, and a barrier joins a group.
static void removeTeamProtocol(Kernel &K) {
  for (CallInst *Init : callsTo(K.F, "__kmpc_target_init")) {
    Init->replaceAllUsesWith(Constant::getAllOnesValue(Init->getType()));
    Init->eraseFromParent();
  }
  for (CallInst *Barrier : callsTo(K.F, "__kmpc_barrier")) {
    syncGroupBefore(K, Barrier);
    Barrier->eraseFromParent();
  }
  for (CallInst *Deinit : callsTo(K.F, "__kmpc_target_deinit"))
    Deinit->eraseFromParent();
}

/// They hold for one execution of a scope, and iterations will be interleaved.
static void removeAliasScopes(Function &F) {
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    I.setMetadata(LLVMContext::MD_alias_scope, nullptr);
    I.setMetadata(LLVMContext::MD_noalias, nullptr);
    if (isa<NoAliasScopeDeclInst>(I))
      I.eraseFromParent();
  }
}

/// Only large variables keep their lifetime markers, which let them share their
/// place on the stack. The steps of a reduction use its items at other times
/// than the program did.
static void removeLifetimes(Function &F) {
  const auto Items = findItems(F);
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    if (!isa<LifetimeIntrinsic>(I))
      continue;
    const auto *Variable = dyn_cast<AllocaInst>(I.getOperand(0));
    if (!Variable || !Variable->isStaticAlloca() ||
        bytesOf(*Variable) < LargeVariableBytes || Items.contains(Variable))
      I.eraseFromParent();
  }
}

/// The queries whose only readers were the calls that have become markers.
static void removeUnusedQueries(Function &F) {
  for (StringRef Query :
       {"__kmpc_global_thread_num", "__kmpc_get_hardware_num_threads_in_block",
        "__kmpc_reduction_get_fixed_buffer", "omp_get_num_threads"})
    for (CallInst *Call : callsTo(F, Query))
      if (Call->use_empty())
        Call->eraseFromParent();
}

Expected<Directives> recognise(Kernel &K) {
  Directives Found;
  Found.ShowsSharing = !(readField(K.Environment, ModeField) & SpmdModeBit);
  Found.HasDistSchedule =
      any_of(findReached(K.Original), [](const Function *F) {
        return getAssumptions(*F).contains(frontend::DistSchedule);
      });
  inlineCallees(K.F);
  removeUnreachableBlocks(K.F);
  if (Error Refusal = markLoopsAndRegions(K.F, Found))
    return Refusal;
  if (Error Refusal = findShape(K.F, Found).moveInto(K.Plan.Shape))
    return Refusal;
  if (!Found.ShowsSharing && K.Plan.Shape == abi::LoopShape::Rows)
    return refuse("it has a parallel region in a 'loop' construct; use 'teams "
                  "distribute'");
  K.ReducesPerThread = K.Plan.Shape == abi::LoopShape::Grid;
  K.Replicates = K.Plan.Shape == abi::LoopShape::Rows ||
                 (K.Plan.Shape == abi::LoopShape::Grid && Found.ShowsSharing);
  removeTeamProtocol(K);
  removeAliasScopes(K.F);
  removeLifetimes(K.F);
  promoteVariables(K.F);
  if (Error Refusal = markReductions(K.F, Found))
    return Refusal;
  if (Error Refusal = unwrapDescriptors(K.F))
    return Refusal;
  removeUnusedQueries(K.F);
  if (Error Refusal = privatiseVariables(K, Found))
    return Refusal;
  removeLifetimes(K.F);
  if (Error Refusal = checkBody(K, Found))
    return Refusal;
  return Found;
}

} // namespace xteam
