// A reduction across teams becomes:
//
//   pack the items into a record
//   reduce over the team's groups     if they are the program's teams
//   merge the team's bins into the grid's
//   has_result = grid step            by atomics or by the last team's tree
//   if (last team) combine the bins into the originals
//   if (has_result) unpack the record, and run the compiler's merge

#include "fuse/items/Emit.h"

#include "fuse/items/Bins.h"
#include "fuse/model/LoopNest.h"
#include "support/Emit.h"
#include "support/Memory.h"
#include "support/OwnCalls.h"

namespace xteam::fuse {
namespace {

/// A thread's record on its stack, as the runtime's steps take it.
class PackedRecord {
public:
  /// Packs the items at the builder.
  PackedRecord(IRBuilderBase &B, const Record &Layout, Function *Combiner)
      : Layout(Layout), Combiner(Combiner) {
    for (Value **Slot : {&Packed, &Spare})
      *Slot = createStackSlot(*B.GetInsertBlock()->getParent(), Layout.Bytes,
                              Layout.Alignment);
    Layout.copyFromItems(B, Packed);
  }

  Value *call(IRBuilderBase &B, Runtime Step, ArrayRef<Value *> Rest) const {
    SmallVector<Value *> Args{
        Packed, Spare, B.getInt32(Layout.Bytes / abi::WordBytes), Combiner};
    append_range(Args, Rest);
    return callRuntime(B, Step, Args);
  }

  /// Unpacks it in the threads that have the result, and removes the marker.
  /// Returns the test for that.
  Value *finish(IRBuilderBase &B, const Reduction &R, Value *HasResult) const {
    Value *Test = B.CreateIsNotNull(HasResult);
    enterIf(B, Test);
    Layout.copyToItems(B, Packed);
    R.Call->replaceAllUsesWith(Test);
    R.Call->eraseFromParent();
    return Test;
  }

  Value *Packed = nullptr;

private:
  const Record &Layout;
  Function *Combiner;
  Value *Spare = nullptr;
};

struct Emitter {
  const Kernel &K;
  const Facts &Known;
  Mapping Map;
  const ItemPlan &Plan;
  ZeroedScratch &Scratch;
  SmallVector<Bins> AllBins = {};

  void reduceOverGroup(const Reduction &R) const {
    const Record Layout = Record::ofAllBut(R, Plan.BinnedCopies);
    IRBuilder<> B(R.Call);
    const PackedRecord Mine(B, Layout, createCombiner(R, Layout));
    Value *HasResult = B.getInt32(0);
    if (Layout.Bytes != 0) {
      const bool IsTeamStep = keepsTeams(Map) && R.scope() == Scope::Parallel;
      const bool ToAll = repeatsTeamCode(Map) || R.scope() == Scope::Lanes;
      HasResult = Mine.call(
          B, Runtime::ReduceGroup,
          {IsTeamStep ? B.getInt32(abi::WholeTeam) : groupWidth(B, Map),
           B.getInt32(ToAll)});
    }
    if (Plan.Split && Plan.Split->Reduces &&
        Plan.Split->Reduces->Call == R.Call) {
      Value *Skipped = B.CreateMul(
          B.CreateZExt(callRuntime(B, Runtime::TeamCount), B.getInt64Ty()),
          B.getInt64(Plan.Layout.Bytes));
      HasResult =
          Mine.call(B, Runtime::ReduceRow,
                    {B.CreatePtrAdd(K.argument(abi::TeamScratch), Skipped),
                     Plan.Split->Arrivals, rowParts(B)});
    }
    Mine.finish(B, R, HasResult);
  }

  GridStep reduceAcrossTeams(const Reduction &R) const {
    IRBuilder<> B(R.Call);
    const PackedRecord Mine(B, Plan.Layout, Plan.Combiner);
    if (!keepsTeams(Map) && Plan.Layout.Bytes != 0)
      Mine.call(B, Runtime::ReduceGroups, groupWidth(B, Map));
    finishTeamsWrites(B);
    GridStep Step{emitGridStep(B, Mine), nullptr, {}};
    if (!AllBins.empty())
      storeBins(B, Step.HasResult);
    Step.After = cast<Instruction>(Mine.finish(B, R, Step.HasResult));
    for (const Bins &Array : AllBins)
      Step.Originals.emplace_back(
          dyn_cast_if_present<Argument>(objectOf(Array.Original)),
          Array.Of.bytes());
    return Step;
  }

  /// Only a team's first thread takes part in the grid step. It must have seen
  /// all of the team's writes, for the last team and the host to see them.
  void finishTeamsWrites(IRBuilderBase &B) const {
    if (!AllBins.empty() || Known.Effects == OtherEffects::WritesBeforeResults)
      syncTeam(B);
    for (const Bins &Array : AllBins)
      Array.merge(B);
    if (!AllBins.empty())
      syncTeam(B);
  }

  Value *emitGridStep(IRBuilderBase &B, const PackedRecord &Mine) const {
    Value *Arrived = Scratch.take(B, abi::WordBytes);
    auto Tree = [&] {
      return Mine.call(
          B, Runtime::ReduceGrid,
          {K.argument(abi::TeamScratch), Arrived, Plan.emitRowParts(B)});
    };
    if (!Plan.CanFinishAtomically)
      return Tree();
    return emitChoice(
        B, K.hasFlag(B, abi::AtomicFinish),
        [&] { return finishAtomically(B, Mine.Packed, Arrived); }, Tree);
  }

  /// Each item is one bin in global memory.
  Value *finishAtomically(IRBuilderBase &B, Value *Packed,
                          Value *Arrived) const {
    constexpr uint64_t BinBytes = sizeof(uint64_t);
    Function *Deposit = createCallback(K.F, "xteam_deposit");
    Function *Collect = createCallback(K.F, "xteam_collect");
    markAsHelper(*Deposit);
    markAsHelper(*Collect);
    IRBuilder<> D(&Deposit->getEntryBlock().front());
    IRBuilder<> C(&Collect->getEntryBlock().front());
    for (auto [Index, Scalar, Field] :
         enumerate(Plan.Items, Plan.Layout.Fields)) {
      Bins Total{Scalar, offsetBy(D, Deposit->getArg(1), Index * BinBytes)};
      Total.update(D, D.getInt32(0),
                   D.CreateLoad(Scalar.Element, offsetBy(D, Deposit->getArg(0),
                                                         Field->Offset)));
      Total.Global = offsetBy(C, Collect->getArg(1), Index * BinBytes);
      C.CreateStore(Total.take(C, C.getInt32(0)),
                    offsetBy(C, Collect->getArg(0), Field->Offset));
    }
    return callRuntime(B, Runtime::ReduceGridAtomically,
                       {Packed, Deposit, Collect,
                        Scratch.take(B, Plan.Items.size() * BinBytes), Arrived,
                        Plan.emitRowParts(B)});
  }

  /// The threads of the last team combine the bins into the original arrays.
  void storeBins(IRBuilderBase &B, Value *HasResult) const {
    Instruction *After = enterIf(
        B, B.CreateIsNotNull(callRuntime(B, Runtime::IsLastTeam, HasResult)));
    auto StoreAll = [&](bool StartsAtZero) {
      Instruction *End = &*B.GetInsertPoint();
      for (const Bins &Array : AllBins) {
        const Item &Of = Array.Of;
        B.SetInsertPoint(End);
        Value *Index =
            createLoop(B, Level::Finish, B.CreateZExt(Of.Count, B.getInt64Ty()),
                       B.getInt32Ty(), nullptr)
                .Next;
        Value *Element = B.CreateGEP(Of.Element, Array.Original, Index);
        Value *Old = Constant::getNullValue(Of.Element);
        if (!StartsAtZero)
          Old = B.CreateLoad(Of.Element, Element);
        B.CreateStore(emitOperator(B, Of.Operator, Of.KeepsOldIf, Old,
                                   Array.take(B, Index)),
                      Element);
      }
    };
    emitIfElse(
        B, K.hasFlag(B, abi::BinsStartAtZero), [&] { StoreAll(true); },
        [&] { StoreAll(false); });
    syncTeam(B);
    B.SetInsertPoint(After);
  }
};

} // namespace

std::optional<GridStep> emitItems(const Kernel &K, const Facts &Known,
                                  Mapping Map, const ItemPlan &Plan,
                                  ZeroedScratch &Scratch) {
  Emitter Emit{K, Known, Map, Plan, Scratch};
  for (auto [Array, H] : zip_equal(Plan.Items, Plan.Histograms))
    if (H)
      Emit.AllBins.push_back(
          replaceByBins(K, Array, *H, *findTeamsReduction(K.F), Scratch));

  std::optional<GridStep> Step;
  for (const Reduction &R : findReductions(K.F)) {
    if (R.scope() == Scope::Teams)
      Step = Emit.reduceAcrossTeams(R);
    else
      Emit.reduceOverGroup(R);
  }
  return Step;
}

} // namespace xteam::fuse
