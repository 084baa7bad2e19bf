#include "LoopBody.h"

#include "reduce/support/Calls.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace xteam {

/// A call that stands for dozens of instructions in most iterations.
static bool isLongCall(const Instruction &I) {
  const StringRef Name = calleeName(I);
  if (isa<IntrinsicInst>(I))
    return any_of(
        ArrayRef<StringRef>{".exp", ".log", ".pow.", ".sin", ".cos", ".tan"},
        [&](StringRef Part) { return Name.contains(Part); });
  return isa<CallInst>(I) && !isMarker(I) &&
         (!Name.starts_with(RuntimePrefix) || Name.contains("sum_bin")) &&
         none_of(ArrayRef<StringRef>{"_fabs", "_fmin", "_fmax", "_sqrt",
                                     "_floor", "_ceil", "_fma", "c3"},
                 [&](StringRef Part) {
                   return isMathCall(I) && Name.contains(Part);
                 });
}

static unsigned costOf(const Instruction &I) {
  constexpr unsigned CallCost = 40, DivisionCost = 10;
  if (isLongCall(I))
    return CallCost;
  if (I.isIntDivRem() || I.getOpcode() == Instruction::FDiv ||
      calleeName(I).contains("sqrt"))
    return DivisionCost;
  return !isa<CastInst, GetElementPtrInst, BranchInst>(I);
}

/// How much code a call becomes, in multiples of an exponential's.
static unsigned bulkOf(const Instruction &I) {
  const StringRef Name = calleeName(I);
  if (!isLongCall(I) || Name.starts_with(RuntimePrefix))
    return 0;
  if (Name.contains("exp") || Name.contains("log"))
    return 1;
  return Name.contains("sin") || Name.contains("cos") ? 2 : 4;
}

static void estimateSize(LoopBody &Body) {
  // A polynomial keeps its coefficients in registers.
  constexpr unsigned ForLongCalls = 40, InstructionsPerRegister = 16;
  unsigned Instructions = 0;
  for (const BasicBlock *Block : Body.Blocks) {
    Instructions += Block->size();
    for (const Instruction &I : *Block)
      Body.CallBulk += bulkOf(I);
  }
  Body.Registers = Instructions / InstructionsPerRegister +
                   (Body.CallBulk != 0 ? ForLongCalls : 0);
}

/// Whether each block comes after all that lead to it, and edges that leave the
/// body need no phi.
static bool canCopy(ArrayRef<BasicBlock *> Blocks) {
  SmallPtrSet<const BasicBlock *, 16> Seen;
  for (BasicBlock *Block : drop_begin(Blocks)) {
    Seen.insert(Block);
    for (BasicBlock *To : successors(Block))
      if (Seen.contains(To) ||
          (!To->phis().empty() && !is_contained(Blocks, To)))
        return false;
    if (Block->hasAddressTaken() || any_of(*Block, [](Instruction &I) {
          return isa<AllocaInst>(I) || isMarker(I);
        }))
      return false;
  }
  return true;
}

namespace {

/// Walks through a body in order, and tells which instructions could move ahead
/// of all those that stay.
class EarlyFinder {
public:
  EarlyFinder(const WorkLoop &Work, const Loop &L, const DominatorTree &DT,
              const MemoryReach &Memory,
              const SmallPtrSetImpl<const BasicBlock *> &SafeBlocks,
              LoopBody &Body)
      : Index(Work.Next), L(L), DT(DT), Memory(Memory), SafeBlocks(SafeBlocks),
        Body(Body) {}

  void visit(Instruction &I) {
    const BasicBlock *Block = I.getParent();
    if (alwaysRuns(Block) && canMove(I)) {
      (varies(I) ? Varying : Body.Invariant).insert(&I);
      return;
    }
    if (const auto Behind = guardOf(Block);
        Behind && canMove(I) && !isa<StoreInst>(I) &&
        (isa<LoadInst>(I) || isSafeToSpeculativelyExecute(&I))) {
      if (isa<LoadInst>(I))
        Body.Guards[&I] = *Behind;
      Varying.insert(&I);
      return;
    }
    PassedRead |= Memory.readBy(I) >= Reach::Shared;
    PassedWrite |= Memory.writtenBy(I) >= Reach::Shared;
  }

  /// A check that can end the program may protect the accesses after it.
  void passExit() { PassedWrite = true; }

  /// Arithmetic moves only for an access, which keeps fewer values alive.
  void keepWhatAccessesNeed() {
    SmallPtrSet<Value *, 32> Needed;
    for (Instruction *I : reverse(Varying))
      if (isa<LoadInst, StoreInst>(I) || Needed.contains(I)) {
        Needed.insert(I);
        Needed.insert_range(I->operand_values());
        if (Body.Guards.contains(I))
          Needed.insert(Body.Guards[I].Condition);
      }
    for (Instruction *I : Varying)
      if (Needed.contains(I))
        Body.InStep.insert(I);
  }

private:
  /// Or may be treated as if it did.
  bool alwaysRuns(const BasicBlock *Block) const {
    return DT.dominates(Block, L.getLoopLatch()) ||
           (SafeBlocks.contains(Block) &&
            alwaysRuns(Block->getSinglePredecessor()));
  }

  /// The one test that decides whether `Block` runs, if it can be made early.
  std::optional<Guard> guardOf(const BasicBlock *Block) const {
    const BasicBlock *From = Block->getSinglePredecessor();
    if (!From || !L.contains(Block) || alwaysRuns(Block) || !alwaysRuns(From))
      return std::nullopt;
    const auto *Test = dyn_cast<BranchInst>(From->getTerminator());
    if (!Test || !Test->isConditional() || !isEarly(Test->getCondition()))
      return std::nullopt;
    return Guard{Test->getCondition(), Test->getSuccessor(0) == Block};
  }

  bool isEarly(Value *V) const {
    return L.isLoopInvariant(V) || isVarying(V) ||
           Body.Invariant.contains(cast<Instruction>(V));
  }

  bool isVarying(Value *V) const {
    return V == Index || Varying.contains(dyn_cast<Instruction>(V));
  }

  bool varies(Instruction &I) const {
    return any_of(I.operands(), [&](Value *V) { return isVarying(V); });
  }

  bool canMove(Instruction &I) const {
    if (isa<PHINode>(I) || I.isTerminator() || isMarker(I) ||
        !all_of(I.operands(), [&](Value *V) { return isEarly(V); }))
      return false;
    if (auto *Load = dyn_cast<LoadInst>(&I))
      return Load->isSimple() && Memory.readBy(I) == Reach::Shared &&
             !PassedWrite;
    if (auto *Store = dyn_cast<StoreInst>(&I))
      return Store->isSimple() && Memory.writtenBy(I) == Reach::Shared &&
             isVarying(Store->getPointerOperand()) && !PassedWrite &&
             !PassedRead;
    // No iteration resets a bin that another reads.
    if (calleeName(I) == "__xteam_bin_total")
      return true;
    return Memory.readBy(I) == Reach::Nothing &&
           Memory.writtenBy(I) == Reach::Nothing && !I.getType()->isVoidTy() &&
           (!PassedWrite || isSafeToSpeculativelyExecute(&I));
  }

  const Instruction *Index;
  const Loop &L;
  const DominatorTree &DT;
  const MemoryReach &Memory;
  const SmallPtrSetImpl<const BasicBlock *> &SafeBlocks;
  LoopBody &Body;
  SetVector<Instruction *> Varying;
  /// Accesses to shared memory that stay.
  bool PassedRead = false, PassedWrite = false;
};

} // namespace

static void countLoads(LoopBody &Body, const DataLayout &DL) {
  SmallDenseMap<const Value *, uint64_t> WidestIn;
  for (Instruction *I : Body.InStep) {
    if (!isa<LoadInst>(I))
      continue;
    uint64_t Bytes = DL.getTypeStoreSize(I->getType());
    Body.BytesLoadedInStep += Bytes;
    for (const Stream &S : Body.Streams)
      if (is_contained(S.Members, I))
        Bytes = std::abs(S.Stride);
    uint64_t &Widest = WidestIn[getUnderlyingObject(I->getOperand(0))];
    Widest = std::max(Widest, Bytes);
  }
  for (uint64_t Bytes : WidestIn.values())
    Body.FreshBytes += Bytes;
}

LoopBody analyseBody(const WorkLoop &Work, const Loop &L,
                     const DominatorTree &DT, const MemoryReach &Memory,
                     const SmallPtrSetImpl<const BasicBlock *> &SafeBlocks) {
  constexpr unsigned InnerLoopTrips = 16;
  LoopBody Body;
  BasicBlock *Header = L.getHeader();
  const auto *Test = dyn_cast<BranchInst>(Header->getTerminator());
  const bool TestsFirst = Test && Test->isConditional() &&
                          Test->getCondition() == Work.More &&
                          Test->getSuccessor(0) != Header && L.getLoopLatch();
  for (BasicBlock *Block :
       ReversePostOrderTraversal<Function *>(Header->getParent()))
    if (L.contains(Block) ||
        (TestsFirst && DT.dominates(Test->getSuccessor(0), Block)))
      Body.Blocks.push_back(Block);
  estimateSize(Body);
  Body.CanInterleave = TestsFirst && canCopy(Body.Blocks);

  const DataLayout &DL = Header->getDataLayout();
  SmallVector<Instruction *> SharedAccesses;
  EarlyFinder Finder(Work, L, DT, Memory, SafeBlocks, Body);
  for (BasicBlock *Block : Body.Blocks) {
    const unsigned Repeats =
        any_of(L, [&](const Loop *Inner) { return Inner->contains(Block); })
            ? InnerLoopTrips
            : 1;
    const bool MayLeave =
        Block != Header && any_of(successors(Block), [&](const BasicBlock *To) {
          return !L.contains(To);
        });
    for (Instruction &I : *Block) {
      Body.Work += Repeats * costOf(I);
      if (Body.CanInterleave)
        Finder.visit(I);
      if (!L.contains(Block) ||
          std::max(Memory.readBy(I), Memory.writtenBy(I)) < Reach::Shared ||
          Body.Invariant.contains(&I))
        continue;
      SharedAccesses.push_back(&I);
      if (isa<LoadInst, StoreInst>(I))
        Body.Bytes += Repeats * DL.getTypeStoreSize(getLoadStoreType(&I));
    }
    if (MayLeave)
      Finder.passExit();
  }
  if (!Body.CanInterleave)
    return Body;
  Finder.keepWhatAccessesNeed();
  findStreams(Body, Work.Next, SharedAccesses);
  countLoads(Body, DL);
  return Body;
}

} // namespace xteam
