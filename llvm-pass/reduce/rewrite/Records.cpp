// Packs the items of a reduction into one record, so that they share one team
// step and one grid step.

#include "Rewrite.h"

#include "FusedRuntime.h"
#include "Signals.h"
#include "reduce/support/Calls.h"
#include "reduce/support/Memory.h"
#include "reduce/support/Record.h"
#include "reduce/support/Updates.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace xteam {
namespace {

/// A thread's stack holds four copies of a record.
constexpr uint64_t MaxRecordBytes = 64 << 10;
constexpr uint64_t WordBytes = 4;
constexpr unsigned MaxAtomicFields = 4;

/// One bin for each item, if the combiner is one exact operator on each.
SmallVector<std::pair<Bins, uint64_t>> asAtomicFields(Function &Combiner,
                                                      const Record &Layout) {
  const DataLayout &DL = Combiner.getDataLayout();
  if (Combiner.size() != 1 || Layout.Fields.size() > MaxAtomicFields)
    return {};
  SmallVector<std::pair<Bins, uint64_t>> Fields;
  for (Instruction &I : instructions(Combiner)) {
    if (!I.mayHaveSideEffects())
      continue;
    const auto U = isa<StoreInst>(I) ? matchUpdate(cast<StoreInst>(I))
                                     : std::optional<Update>();
    if (!U || !U->type()->isIntegerTy() || !U->source() ||
        Fields.size() == Layout.Fields.size())
      return {};
    const auto &[Item, Offset] = Layout.Fields[Fields.size()];
    if (!Item || bytesOf(*Item) != DL.getTypeStoreSize(U->type()) ||
        constantOffset(U->Old->getPointerOperand(), Combiner.getArg(0), DL) !=
            Offset ||
        constantOffset(U->source()->getPointerOperand(), Combiner.getArg(1),
                       DL) != Offset)
      return {};
    Fields.push_back(
        {Bins{U->Operator, U->type(), 1, identityOf(U->Operator, U->type())},
         Offset});
  }
  if (Fields.size() != Layout.Fields.size())
    return {};
  return Fields;
}

Value *finishAtomically(Kernel &K, IRBuilderBase &B, Value *Packed,
                        MutableArrayRef<std::pair<Bins, uint64_t>> Fields,
                        Value *Arrived) {
  Function *Deposit = createCallback(K.F, "deposit");
  Function *Collect = createCallback(K.F, "collect");
  IRBuilder<> D(&Deposit->getEntryBlock().front());
  IRBuilder<> C(&Collect->getEntryBlock().front());
  for (auto [Index, Entry] : enumerate(Fields)) {
    auto &[Total, Offset] = Entry;
    Total.Global = offsetBy(D, Deposit->getArg(1), Index * sizeof(uint64_t));
    Total.update(
        D, D.getInt32(0),
        D.CreateLoad(Total.Element, offsetBy(D, Deposit->getArg(0), Offset)));
    Total.Global = offsetBy(C, Collect->getArg(1), Index * sizeof(uint64_t));
    C.CreateStore(Total.take(C, C.getInt32(0)),
                  offsetBy(C, Collect->getArg(0), Offset));
  }
  return callRuntime(
      B, "reduce_grid_atomically", Effect::Collective, B.getInt32Ty(),
      {Packed, Deposit, Collect,
       K.takeZeroedScratch(B, Fields.size() * sizeof(uint64_t)), Arrived});
}

/// The threads of the last team combine the bins into the original arrays.
void storeBins(Kernel &K, IRBuilderBase &B, ArrayRef<Bins> All,
               Value *HasResult) {
  Instruction *After = enterIf(
      B, B.CreateIsNotNull(callRuntime(B, "is_last_team", Effect::Collective,
                                       B.getInt32Ty(), HasResult)));
  auto StoreAll = [&](bool StartsAtZero) {
    Instruction *End = &*B.GetInsertPoint();
    for (const Bins &Array : All) {
      B.SetInsertPoint(End);
      Value *Index = createLoop(B, Level::Finish, B.getInt64(Array.Count),
                                B.getInt32Ty(), nullptr)
                         .Next;
      Value *Element = B.CreateGEP(Array.Element, Array.Original, Index);
      Value *Old = Constant::getNullValue(Array.Element);
      if (!StartsAtZero)
        Old = B.CreateLoad(Array.Element, Element);
      B.CreateStore(emitOperator(B, Array.Operator, Array.KeepsOldIf, Old,
                                 Array.take(B, Index)),
                    Element);
    }
  };
  emitIfElse(
      B, K.hasFlag(B, abi::BinsStartAtZero), [&] { StoreAll(true); },
      [&] { StoreAll(false); });
  for (const Bins &Array : All)
    K.BinnedArguments.emplace_back(
        objectOf(Array.Original),
        Array.Count * Array.Element->getPrimitiveSizeInBits() / 8);
  syncTeam(B);
  B.SetInsertPoint(After);
}

/// `Steps` is the record, its twin, its size and its combiner.
Value *reduceAcrossTeams(Kernel &K, IRBuilderBase &B, const Record &Layout,
                         ArrayRef<Value *> Steps, ArrayRef<Bins> All) {
  auto Call = [&](StringRef Name, Type *Result, ArrayRef<Value *> Rest) {
    SmallVector<Value *> Args(Steps);
    append_range(Args, Rest);
    return callRuntime(B, Name, Effect::Collective, Result, Args);
  };
  K.Plan.TeamBytes = Layout.Bytes;
  K.Plan.AccumulatorBytes = Layout.Bytes + K.BinnedBytes;
  if (!K.ReducesPerThread && Layout.Bytes != 0)
    Call("reduce_groups", B.getVoidTy(), K.groupWidth(B));
  // The last team may only signal the end once it has seen every write.
  if (!All.empty() || K.Also == Kernel::Extra::WritesBeforeResults)
    syncTeam(B);
  for (const Bins &Array : All)
    Array.merge(B);
  if (!All.empty())
    syncTeam(B);

  Value *Arrived = K.takeZeroedScratch(B, WordBytes);
  auto Tree = [&]() -> Value * {
    return Call("reduce_grid", B.getInt32Ty(),
                {K.argument(abi::TeamScratch), Arrived});
  };
  auto Fields = asAtomicFields(*cast<Function>(Steps.back()), Layout);
  K.Plan.CanFinishAtomically = !Fields.empty();
  Value *HasResult =
      Fields.empty()
          ? Tree()
          : emitChoice(
                B, K.hasFlag(B, abi::AtomicFinish),
                [&] {
                  return finishAtomically(K, B, Steps.front(), Fields, Arrived);
                },
                Tree);
  if (!All.empty())
    storeBins(K, B, All, HasResult);
  signalAfterResults(K, B, HasResult);
  return HasResult;
}

} // namespace

Error lowerReductions(Kernel &K, ArrayRef<Bins> All) {
  const SmallVector<Reduction> Reductions = findReductions(K.F);
  if (none_of(Reductions,
              [](const Reduction &R) { return R.scope() == Scope::Teams; }))
    signalAfterAllTeams(K);
  for (const Reduction &R : Reductions) {
    const Record Layout(R);
    if (Layout.Bytes > MaxRecordBytes)
      return refuse("each thread would need " + Twine(Layout.Bytes) +
                    " bytes for its reduction items; arrays of any size work "
                    "if the loop only updates their elements with the "
                    "reduction's operator");
    IRBuilder<> B(R.Call);
    Value *Packed = createStackSlot(K.F, Layout.Bytes, Layout.Alignment);
    SmallVector<Value *> Steps{
        Packed, createStackSlot(K.F, Layout.Bytes, Layout.Alignment),
        B.getInt32(Layout.Bytes / WordBytes), createCombiner(R, Layout)};
    Layout.copy(B, Packed, /*ToItems=*/false);
    Value *HasResult = B.getInt32(0);
    if (R.scope() == Scope::Teams) {
      HasResult = reduceAcrossTeams(K, B, Layout, Steps, All);
    } else if (Layout.Bytes != 0) {
      const bool IsTeamStep =
          K.ReducesPerThread && R.scope() == Scope::Parallel;
      Steps.append({IsTeamStep ? B.getInt32(abi::WholeTeam) : K.groupWidth(B),
                    B.getInt32(K.Replicates || R.scope() == Scope::Lanes)});
      HasResult = callRuntime(B, "reduce_group", Effect::Collective,
                              B.getInt32Ty(), Steps);
    }
    HasResult = B.CreateIsNotNull(HasResult);
    enterIf(B, HasResult);
    Layout.copy(B, Packed, /*ToItems=*/true);
    R.Call->replaceAllUsesWith(HasResult);
    R.Call->eraseFromParent();
  }
  return Error::success();
}

} // namespace xteam
