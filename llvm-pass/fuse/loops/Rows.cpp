#include "fuse/loops/Rows.h"

#include "fuse/prove/Motion.h"
#include "support/Emit.h"
#include "support/Formulas.h"
#include "support/OwnCalls.h"
#include "support/Policy.h"

namespace xteam::fuse {

/// Of a call of Runtime::RowWidth.
static constexpr unsigned LengthPerLaneOperand = 2;

/// Copies `Code`, which computes `Wanted` in `Outer`, for one row.
static Value *emitForRow(IRBuilderBase &B, ArrayRef<Instruction *> Code,
                         Value *Wanted, const LoopNest &Outer, Value *Row) {
  DenseMap<Value *, Value *> Copies{
      {Outer.Next, B.CreateTrunc(Row, Outer.Next->getType())}};
  for (Instruction *Step : Code) {
    Instruction *Copy = B.Insert(Step->clone());
    Copy->dropPoisonGeneratingAnnotations();
    for (Use &Operand : Copy->operands())
      Operand.set(Copies.lookup_or(Operand.get(), Operand.get()));
    Copies[Step] = Copy;
  }
  return B.CreateFreeze(Copies.lookup_or(Wanted, Wanted));
}

/// Null unless `V` is the same for all rows, and known before the first.
static Value *ifInvariant(Value *V, const LoopNest &Outer) {
  const auto Code = findCodeToRunAhead(V, Outer);
  return Code && Code->empty() && V != Outer.Next ? V : nullptr;
}

/// The length of a row in the middle of the team's.
Value *RowGroups::sampleLength(IRBuilderBase &B, const LoopNest &Outer,
                               const LoopNest *Inner) const {
  const auto Code =
      Inner ? findCodeToRunAhead(Inner->wholeLength(), Outer) : std::nullopt;
  if (!Code)
    return B.getInt64(policy::AssumedRowLength);

  Value *Rows = Outer.tripCount();
  Value *Middle = emitRow(B, callRuntime(B, Runtime::MiddleRow, Rows));
  Value *Row = B.CreateSelect(B.CreateICmpULT(Middle, Rows), Middle,
                              emitRow(B, B.getInt64(0)));
  Value *Length = emitChoice(
      B, B.CreateICmpULT(Row, Rows),
      [&] { return emitForRow(B, *Code, Inner->wholeLength(), Outer, Row); },
      [&] { return B.getInt64(0); });
  // All threads must see the same length, which the row may later overwrite.
  if (Deal.Known.Writes && any_of(*Code, IsaPred<LoadInst>))
    syncTeam(B);
  return Length;
}

/// Whether no launch may give a row less than the program does.
static bool alwaysKeepsGroups(const Dealer &Deal, ArrayRef<LoopNest> Loops) {
  // A group holds its team's variables, so its width must stay from one run of
  // the loop to the next.
  return Deal.Known.Waits || Deal.Known.RepeatsLoop ||
         (Deal.Known.SharedBytes != 0 && !Deal.Known.GroupsHaveVariables) ||
         any_of(Loops, [](const LoopNest &Nest) {
           return !Nest.isOuter() && Nest.schedule() && Nest.hasThreadLimit();
         });
}

static abi::RowGroup chooseGroupKind(const Dealer &Deal,
                                     ArrayRef<LoopNest> Loops) {
  using enum abi::RowGroup;
  if (alwaysKeepsGroups(Deal, Loops))
    return WholeTeam;
  if (Deal.Known.SharedBytes != 0)
    return WaveOrTeam;
  if (Deal.StagesSums)
    return FewLanes;
  const auto OfRow = count_if(
      Loops, [](const LoopNest &L) { return L.level() == Level::Lanes; });
  return OfRow > 1 ? ByLength : OneWave;
}

/// Whether the program may rely on the order of its rows, or on the threads
/// that each gets. A group is then what the program takes for a team or a
/// thread, and no row is measured before its turn.
static Value *emitKeepsGroups(IRBuilderBase &B, const Dealer &Deal,
                              ArrayRef<LoopNest> Loops) {
  Value *Keeps = B.CreateICmpEQ(
      callRuntime(B, Runtime::GroupSize, B.getInt32(abi::WholeTeam)),
      B.getInt32(1));
  for (const LoopNest &Nest : Loops) {
    if (Nest.isOuter())
      Keeps = B.CreateOr(Keeps, Deal.emitIsScheduled(B, Nest));
    // Only a `distribute` loop promises a row a whole team.
    if (Nest.isOuter() ? Deal.RowsAreTeams : bool(Nest.schedule()))
      Keeps = B.CreateOr(Keeps, Deal.emitIsLaunchFixed(B, Nest));
  }
  return Keeps;
}

RowGroups::RowGroups(const Dealer &Deal, ArrayRef<LoopNest> Loops,
                     LoopPlan &Plan)
    : Deal(Deal) {
  auto Find = [&](Level Among) -> const LoopNest * {
    const auto *Found =
        find_if(Loops, [&](const LoopNest &L) { return L.level() == Among; });
    return Found != Loops.end() ? Found : nullptr;
  };
  IRBuilder<> B(startOf(Deal.K.F));
  Width = createStackSlot(Deal.K.F, B.getInt32Ty());
  Parts = createStackSlot(Deal.K.F, B.getInt32Ty());
  B.CreateStore(B.getInt32(abi::WholeTeam), Width);
  B.CreateStore(B.getInt32(1), Parts);
  // A loop that can never be reached has been removed.
  const LoopNest *Outer = Find(Level::Teams), *Inner = Find(Level::Lanes);
  if (!Outer)
    return;
  if (Inner)
    Plan.RowLength = estimateOf(Inner->wholeLength(), Outer->Next);

  B.SetInsertPoint(Outer->Begin);
  Value *AsWritten = B.getInt32(Deal.RowsAreTeams ? abi::WholeTeam : 1);
  ChunkLog2 = callRuntime(B, Runtime::RowChunk, Outer->tripCount());
  Plan.Groups = chooseGroupKind(Deal, Loops);
  if (Plan.Groups == abi::RowGroup::WholeTeam) {
    B.CreateStore(AsWritten, Width);
    return;
  }

  const auto ByLength = [&] {
    Value *Limit = Inner ? ifInvariant(Inner->threadLimit(), *Outer) : nullptr;
    return Choice = callRuntime(
               B, Runtime::RowWidth,
               {Outer->tripCount(), sampleLength(B, *Outer, Inner),
                B.getInt32(0),
                Limit ? B.CreateFreeze(Limit) : B.getInt32(UINT32_MAX),
                B.getInt32(static_cast<uint32_t>(Plan.Groups))});
  };
  Value *Chosen = emitChoice(
      B, emitKeepsGroups(B, Deal, Loops), [&] { return AsWritten; }, ByLength);
  // Where all teams choose alike, each takes a row for each group at a time.
  if (Inner && ifInvariant(Inner->wholeLength(), *Outer))
    ChunkLog2 = callRuntime(B, Runtime::GroupsLog2, Chosen);
  if (Deal.SplitsRows) {
    Value *Teams =
        callRuntime(B, Runtime::RowParts,
                    {Outer->tripCount(), Deal.K.argument(abi::Flags)});
    B.CreateStore(Teams, Parts);
    Chosen = B.CreateSelect(B.CreateICmpEQ(Teams, B.getInt32(1)), Chosen,
                            B.getInt32(abi::WholeTeam));
  }
  B.CreateStore(Chosen, Width);
}

Value *RowGroups::emitRow(IRBuilderBase &B, Value *Nth) const {
  return callRuntime(
      B, Runtime::Row,
      {Nth, ChunkLog2, Deal.SplitsRows ? rowParts(B) : B.getInt32(1)});
}

void RowGroups::resolve(const LoopPlan &Plan) const {
  if (Choice)
    Choice->setArgOperand(
        LengthPerLaneOperand,
        ConstantInt::get(Choice->getType(), std::max(Plan.LengthPerLane, 1U)));
  for (const auto &[Placeholders, Slot] :
       {std::pair(findPendingWidths(Deal.K.F), Width),
        {findPendingParts(Deal.K.F), Parts}})
    for (CallInst *Pending : Placeholders) {
      Pending->replaceAllUsesWith(
          IRBuilder<>(Pending).CreateLoad(Pending->getType(), Slot));
      Pending->eraseFromParent();
    }
  emitReturns(Deal.K.F);
}

} // namespace xteam::fuse
