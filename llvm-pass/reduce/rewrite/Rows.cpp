#include "Rows.h"

#include "FusedRuntime.h"
#include "Shares.h"
#include "reduce/support/Calls.h"
#include "reduce/support/Memory.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"

using namespace llvm;

namespace xteam {
namespace {

/// For a row whose length cannot be computed ahead.
constexpr uint64_t AssumedLength = 128;

/// The instructions of the outer loop that compute an inner trip count.
class LengthSlice {
public:
  LengthSlice(Function &F, const WorkLoop &Outer)
      : Outer(Outer), DT(F), LI(DT), Memory(F) {}

  /// False if `V` cannot be computed for a row before the loop starts.
  bool add(Value *V) {
    auto *I = dyn_cast<Instruction>(V);
    if (!I || I == Outer.Next || Steps.contains(I) ||
        DT.dominates(I, Outer.Begin))
      return true;
    const bool CanRepeat = isa<LoadInst>(I)
                               ? isReadFirst(*cast<LoadInst>(I))
                               : !isa<PHINode>(I) && !I->mayReadFromMemory() &&
                                     isSafeToSpeculativelyExecute(I);
    if (!CanRepeat ||
        !all_of(I->operands(), [&](Value *Part) { return add(Part); }))
      return false;
    Steps.insert(I);
    return true;
  }

  Value *emit(IRBuilderBase &B, Value *Length, Value *Row) const {
    DenseMap<Value *, Value *> Copies{
        {Outer.Next, B.CreateTrunc(Row, Outer.Next->getType())}};
    for (Instruction *Step : Steps) {
      Instruction *Copy = B.Insert(Step->clone());
      Copy->dropPoisonGeneratingAnnotations();
      for (Use &Operand : Copy->operands())
        Operand.set(Copies.lookup_or(Operand.get(), Operand.get()));
      Copies[Step] = Copy;
    }
    return B.CreateFreeze(Copies.lookup_or(Length, Length));
  }

private:
  /// Every row makes this load, before it writes anything.
  bool isReadFirst(LoadInst &Load) const {
    const Loop *L = Outer.loop(LI);
    return L && Load.isSimple() && Memory.readBy(Load) == Reach::Shared &&
           DT.dominates(Load.getParent(), L->getLoopLatch()) &&
           all_of(L->blocks(), [&](BasicBlock *Block) {
             return all_of(*Block, [&](Instruction &I) {
               return !Memory.isSideEffect(I) || DT.dominates(&Load, &I);
             });
           });
  }

  const WorkLoop &Outer;
  DominatorTree DT;
  LoopInfo LI;
  MemoryReach Memory;
  SetVector<Instruction *> Steps;
};

/// The length of a row in the middle of the team's share.
Value *sampleLength(Kernel &K, IRBuilderBase &B, const WorkLoop &Outer,
                    const WorkLoop *Inner, Value *ShareLog2) {
  LengthSlice Slice(K.F, Outer);
  if (!Inner || !Slice.add(Inner->tripCount()))
    return B.getInt64(AssumedLength);
  Value *Half = B.CreateLShr(
      B.CreateShl(B.getInt64(1), B.CreateZExt(ShareLog2, B.getInt64Ty())), 1);
  Value *Middle = emitRow(B, Half, ShareLog2);
  Value *Row = B.CreateSelect(B.CreateICmpULT(Middle, Outer.tripCount()),
                              Middle, emitRow(B, B.getInt64(0), ShareLog2));
  Value *Length = emitChoice(
      B, B.CreateICmpULT(Row, Outer.tripCount()),
      [&] { return Slice.emit(B, Inner->tripCount(), Row); },
      [&] { return B.getInt64(0); });
  // All threads must see the same length, which the row may later overwrite.
  if (K.Writes)
    syncTeam(B);
  return Length;
}

/// Whether the program may rely on the order of its rows, or on the threads
/// that each gets. A group is then what the program takes for a team or a
/// thread, and no row is measured before its turn.
Value *emitKeepsGroups(const Kernel &K, IRBuilderBase &B,
                       ArrayRef<WorkLoop> Loops) {
  Value *Keeps = B.CreateICmpEQ(
      ask(B, "group_size", B.getInt32(abi::WholeTeam)), B.getInt32(1));
  for (const WorkLoop &Work : Loops) {
    if (Work.isOuter())
      Keeps = B.CreateOr(Keeps, emitIsScheduled(K, B, Work));
    // Only a `distribute` loop promises a row a whole team.
    if (Work.isOuter() ? !K.ReducesPerThread : bool(Work.schedule()))
      Keeps = B.CreateOr(Keeps, emitIsLaunchFixed(K, B, Work));
  }
  // A group holds its team's variables, so its width must stay from one run of
  // the loop to the next.
  return K.Waits || K.RepeatsLoop ? B.getTrue() : Keeps;
}

} // namespace

Value *emitRow(IRBuilderBase &B, Value *Nth, Value *ShareLog2) {
  return callRuntime(B, "row", Effect::None, B.getInt64Ty(), {Nth, ShareLog2});
}

RowGroups chooseRowGroups(Kernel &K, ArrayRef<WorkLoop> Loops) {
  auto Find = [&](Level Sharing) -> const WorkLoop * {
    const auto *Found =
        find_if(Loops, [&](const WorkLoop &L) { return L.level() == Sharing; });
    return Found != Loops.end() ? Found : nullptr;
  };
  IRBuilder<> B(&*K.F.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  RowGroups Rows{createStackSlot(K.F, B.getInt32Ty())};
  B.CreateStore(B.getInt32(abi::WholeTeam), Rows.Width);
  const WorkLoop *Outer = Find(Level::Teams);
  if (!Outer)
    return Rows;
  B.SetInsertPoint(Outer->Begin);
  Rows.ShareLog2 = callRuntime(B, "row_share", Effect::None, B.getInt32Ty(),
                               Outer->tripCount());
  Value *Width = emitChoice(
      B, emitKeepsGroups(K, B, Loops),
      [&] { return B.getInt32(K.ReducesPerThread ? 1 : abi::WholeTeam); },
      [&] {
        return ask(
            B, "row_width",
            {Rows.ShareLog2,
             sampleLength(K, B, *Outer, Find(Level::Lanes), Rows.ShareLog2)});
      });
  B.CreateStore(Width, Rows.Width);
  return Rows;
}

void resolveGroupWidth(Kernel &K, const RowGroups &Rows) {
  for (CallInst *Pending :
       callsTo(K.F, (RuntimePrefix + Kernel::WidthName).str())) {
    Pending->replaceAllUsesWith(
        IRBuilder<>(Pending).CreateLoad(Pending->getType(), Rows.Width));
    Pending->eraseFromParent();
  }
}

} // namespace xteam
