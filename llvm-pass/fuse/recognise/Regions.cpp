// A parallel region becomes a range of blocks, which all threads of a group
// run.

#include "fuse/recognise/Recognise.h"

#include "kmpc/Fortran.h"
#include "kmpc/Parallel.h"
#include "kmpc/Variables.h"
#include "support/CallEffects.h"
#include "support/CallGraph.h"
#include "support/Emit.h"
#include "support/Flow.h"
#include "support/Memory.h"
#include "support/OwnCalls.h"
#include "support/Policy.h"
#include "support/Simplify.h"

namespace xteam::fuse {

using kmpc::ParallelCall;

/// Null if the clauses allow every thread.
static CallInst *markThreadLimit(IRBuilderBase &B, ParallelCall Open) {
  Value *Limit = B.CreateSelect(B.CreateIsNull(Open.condition()), B.getInt32(1),
                                Open.numThreads());
  const auto *Known = dyn_cast<ConstantInt>(Limit);
  if (Known && Known->isMinusOne())
    return nullptr;
  return callMarker(B, "xteam.limit",
                    FunctionType::get(B.getVoidTy(), B.getInt32Ty(), false),
                    Limit);
}

/// Replaces the runtime call that opens a region by a call of its function.
static Expected<Region> callRegionDirectly(ParallelCall Open, bool IsCombined) {
  Function *Body = Open.region();
  if (!Body || Body->arg_size() < ParallelCall::FirstCapture || !Open.isPlain())
    return refuse("a parallel region is not in the form that clang emits");

  IRBuilder<> B(Open.Call);
  CallInst *Limit = markThreadLimit(B, Open);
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
  return Region{{Entry, Exit}, Limit, IsCombined};
}

Error markRegions(Function &F, const CombinedLoops &Combined,
                  Constructs &Found) {
  SmallVector<DistributeHalf> Halves;
  for (const ParallelCall Open : ParallelCall::in(F)) {
    Halves.push_back(Combined.lookup(Open.Call));
    Expected<Region> Opened =
        callRegionDirectly(Open, Combined.contains(Open.Call));
    if (!Opened)
      return Opened.takeError();
    Found.Regions.push_back(*Opened);
  }
  inlineCallees(F);
  dropLoopVersions(F);

  for (auto [Within, Around] : zip(Found.Regions, Halves))
    if (Error Refusal = markForLoops(F, Within, Around))
      return Refusal;
  for (const Level Among : {Level::Grid, Level::Lanes})
    if (Error Refusal = markCallbackLoops(F, Among, Found).takeError())
      return Refusal;
  return Error::success();
}

static bool sharesLoop(ParallelCall Open) {
  return !Open.region() ||
         any_of(findReached(*Open.region()), [](const Function *Part) {
           return is_contained(
               {Fn::ForInit, Fn::DispatchInit, Fn::ForLoop, Fn::Parallel},
               kmpc::identify(Part));
         });
}

/// A nested region has one thread. With no loop to share, it is plain code.
static Error dissolveNestedRegions(Function &F) {
  SmallVector<Region> Nested;
  for (const ParallelCall Open : ParallelCall::in(F)) {
    Expected<Region> Opened = callRegionDirectly(Open, /*IsCombined=*/false);
    if (!Opened)
      return Opened.takeError();
    Nested.push_back(*Opened);
    if (Opened->Limit)
      Opened->Limit->eraseFromParent();
  }
  inlineCallees(F);
  const DominatorTree DT(F);
  for (CallInst *Call : allOf<CallInst>(F)) {
    if (none_of(Nested, [&](const Region &R) { return R.contains(Call, DT); }))
      continue;
    if (kmpc::isCall(Call, Fn::ParallelReduce))
      Call->replaceAllUsesWith(ConstantInt::get(Call->getType(), 1));
    if (kmpc::isCall(Call, {Fn::ParallelReduce, Fn::Barrier}))
      Call->eraseFromParent();
    else if (classify(*Call) >= CallKind::AsksThread &&
             !kmpc::isCall(Call, Fn::GlobalThreadNumber))
      return refuse("a nested region may ask for its thread");
  }
  return Error::success();
}

Error markNestedRegions(Function &F, Constructs &Found) {
  if (none_of(ParallelCall::in(F), sharesLoop))
    return dissolveNestedRegions(F);
  for (const LoopNest &Nest : findLoops(F)) {
    if (Nest.level() != Level::Grid || Nest.schedule())
      return refuse("it has a parallel region in a loop with a schedule");
    Nest.setLevel(Level::Teams);
    // As teams, its threads are bounded by the launch alone.
    Nest.setThreadLimit(nullptr);
  }
  for (const Region &Outer : std::exchange(Found.Regions, {}))
    if (Outer.Limit)
      Outer.Limit->eraseFromParent();
  Found.RegionsAreNested = true;
  globaliseTeamVariables(F);
  return markRegions(F, CombinedLoops(), Found);
}

static bool mayReachRegion(const AllocaInst &Slot) {
  if (kmpc::isFromFlang(*Slot.getModule()))
    return !kmpc::onlyPassesVariables(Slot.getAllocatedType());
  const Flow Address = followAddress(Slot);
  return Address.EntersRegion || Address.Escapes;
}

void globaliseTeamVariables(Function &F) {
  SmallVector<AllocaInst *> Slots = fixedVariables(F);
  erase_if(Slots,
           [](const AllocaInst *Slot) { return !mayReachRegion(*Slot); });
  // Allocas and their first uses are mixed, so each stays in its place.
  for (AllocaInst *Slot : Slots) {
    IRBuilder<> B(Slot);
    CallInst *Globalised =
        kmpc::GlobalisedVariable::emit(B, bytesOf(*Slot)).Call;
    if (Slot->getAlign() > Globalised->getRetAlign().valueOrOne())
      Globalised->addRetAttr(Attribute::getWithAlignment(
          F.getContext(),
          std::max(Slot->getAlign(), Align(policy::VectorBytes))));
    for (User *U : make_early_inc_range(Slot->users()))
      if (isa<LifetimeIntrinsic>(U))
        cast<Instruction>(U)->eraseFromParent();
    Slot->replaceAllUsesWith(
        B.CreateAddrSpaceCast(Globalised, Slot->getType()));
    Slot->eraseFromParent();
  }
}

} // namespace xteam::fuse
