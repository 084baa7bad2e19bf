#include "fuse/loops/Portions.h"

#include "fuse/prove/Motion.h"
#include "support/Emit.h"
#include "support/OwnCalls.h"
#include "support/Policy.h"

namespace xteam::fuse {

/// Copies `Code`, which computes `Length` in `Outer`, for one row.
static Value *emitLengthOfRow(IRBuilderBase &B, ArrayRef<Instruction *> Code,
                              Value *Length, const LoopNest &Outer,
                              Value *Row) {
  DenseMap<Value *, Value *> Copies{
      {Outer.Next, B.CreateTrunc(Row, Outer.Next->getType())}};
  for (Instruction *Step : Code) {
    Instruction *Copy = B.Insert(Step->clone());
    Copy->dropPoisonGeneratingAnnotations();
    for (Use &Operand : Copy->operands())
      Operand.set(Copies.lookup_or(Operand.get(), Operand.get()));
    Copies[Step] = Copy;
  }
  return B.CreateFreeze(Copies.lookup_or(Length, Length));
}

/// The length of a row in the middle of the team's.
static Value *sampleLength(IRBuilderBase &B, const Facts &Known,
                           const RowGroups &Rows, const LoopNest &Outer,
                           const LoopNest *Inner) {
  const auto Code =
      Inner ? findCodeToRunAhead(Inner->tripCount(), Outer) : std::nullopt;
  if (!Code)
    return B.getInt64(policy::AssumedRowLength);

  Value *Half = B.CreateLShr(
      B.CreateShl(B.getInt64(1), B.CreateZExt(Rows.ShareLog2, B.getInt64Ty())),
      1);
  Value *Middle = Rows.emitRow(B, Half);
  Value *Row = B.CreateSelect(B.CreateICmpULT(Middle, Outer.tripCount()),
                              Middle, Rows.emitRow(B, B.getInt64(0)));
  Value *Length = emitChoice(
      B, B.CreateICmpULT(Row, Outer.tripCount()),
      [&] { return emitLengthOfRow(B, *Code, Inner->tripCount(), Outer, Row); },
      [&] { return B.getInt64(0); });
  // All threads must see the same length, which the row may later overwrite.
  if (Known.Writes)
    syncTeam(B);
  return Length;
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
    if (Nest.isOuter() ? Deal.Map == Mapping::GroupPerTeam
                       : bool(Nest.schedule()))
      Keeps = B.CreateOr(Keeps, Deal.emitIsLaunchFixed(B, Nest));
  }
  // A group holds its team's variables, so its width must stay from one run of
  // the loop to the next.
  return Deal.Known.Waits || Deal.Known.RepeatsLoop ? B.getTrue() : Keeps;
}

Value *RowGroups::emitRow(IRBuilderBase &B, Value *Nth) const {
  return callRuntime(B, Runtime::Row, {Nth, ShareLog2});
}

void RowGroups::resolveWidths(Function &F) const {
  for (CallInst *Pending : findPendingWidths(F)) {
    assert(Width && "only kernels with rows leave their width open");
    Pending->replaceAllUsesWith(
        IRBuilder<>(Pending).CreateLoad(Pending->getType(), Width));
    Pending->eraseFromParent();
  }
}

RowGroups chooseRowGroups(const Dealer &Deal, ArrayRef<LoopNest> Loops) {
  auto Find = [&](Level Among) -> const LoopNest * {
    const auto *Found =
        find_if(Loops, [&](const LoopNest &L) { return L.level() == Among; });
    return Found != Loops.end() ? Found : nullptr;
  };
  IRBuilder<> B(startOf(Deal.K.F));
  RowGroups Rows{createStackSlot(Deal.K.F, B.getInt32Ty())};
  B.CreateStore(B.getInt32(abi::WholeTeam), Rows.Width);
  // A loop that can never be reached has been removed.
  const LoopNest *Outer = Find(Level::Teams);
  if (!Outer)
    return Rows;

  B.SetInsertPoint(Outer->Begin);
  Rows.ShareLog2 = callRuntime(B, Runtime::RowShare, Outer->tripCount());
  const auto AsWritten = [&] {
    return B.getInt32(Deal.Map == Mapping::GroupPerThread ? 1 : abi::WholeTeam);
  };
  const auto ByLength = [&] {
    return callRuntime(
        B, Runtime::RowWidth,
        {Rows.ShareLog2,
         sampleLength(B, Deal.Known, Rows, *Outer, Find(Level::Lanes))});
  };
  B.CreateStore(
      emitChoice(B, emitKeepsGroups(B, Deal, Loops), AsWritten, ByLength),
      Rows.Width);
  return Rows;
}

} // namespace xteam::fuse
