#include "fuse/prove/Motion.h"

#include "support/OwnCalls.h"
#include "llvm/Analysis/ConstantFolding.h"

namespace xteam::fuse {
namespace {

/// Null unless constants and the initial values of `L` decide `V`.
Constant *initialValue(Value *V, const Loop &L, unsigned Depth = 0) {
  constexpr unsigned MaxDepth = 4;
  auto *I = dyn_cast<Instruction>(V);
  if (isa<PHINode>(V) && I->getParent() == L.getHeader())
    V = cast<PHINode>(V)->getIncomingValueForBlock(L.getLoopPreheader());
  else if (isa<CastInst, CmpInst, BinaryOperator>(V) && Depth < MaxDepth) {
    SmallVector<Constant *, 2> Operands;
    for (Value *Operand : I->operands())
      if (!Operands.emplace_back(initialValue(Operand, L, Depth + 1)))
        return nullptr;
    return ConstantFoldInstOperands(I, Operands, I->getDataLayout());
  }
  return isa<UndefValue>(V) ? nullptr : dyn_cast<Constant>(V);
}

/// Walks through a body in order, and tells which instructions could move ahead
/// of all those that stay.
struct EarlyFinder {
  const Instruction *Index;
  const Loop &L;
  const FirstIterationBlocks &OfFirstIteration;
  const DominatorTree &DT;
  const MemoryVisibility &Memory;

  EarlyCode Found = EarlyCode();
  SetVector<Instruction *> Varying = {};
  /// Whether such an access to public memory has stayed.
  bool PassedRead = false, PassedWrite = false;

  void visit(Instruction &I) {
    const BasicBlock *Block = I.getParent();
    if (alwaysRuns(Block) && canMove(I)) {
      (varies(I) ? Varying : Found.Invariant).insert(&I);
      return;
    }
    if (const auto Behind = guardOf(Block);
        Behind && canMove(I) && !isa<StoreInst>(I) &&
        (isa<LoadInst>(I) || isSafeToSpeculativelyExecute(&I))) {
      if (isa<LoadInst>(I))
        Found.Guards[&I] = *Behind;
      Varying.insert(&I);
      return;
    }
    PassedRead |= Memory.readBy(I) >= Visibility::Public;
    PassedWrite |= Memory.writtenBy(I) >= Visibility::Public;
  }

  /// Arithmetic moves only for an access, which keeps fewer values alive.
  void keepWhatAccessesNeed() {
    SmallPtrSet<Value *, 32> Needed;
    for (Instruction *I : reverse(Varying))
      if (isa<LoadInst, StoreInst>(I) || Needed.contains(I)) {
        Needed.insert(I);
        Needed.insert_range(I->operand_values());
        if (Found.Guards.contains(I))
          Needed.insert(Found.Guards[I].Condition);
      }
    for (Instruction *I : Varying)
      if (Needed.contains(I))
        Found.Early.insert(I);
  }

  /// Whether every iteration runs `Block`, or may be treated as if it did.
  bool alwaysRuns(const BasicBlock *Block) const {
    return DT.dominates(Block, L.getLoopLatch()) ||
           (OfFirstIteration.contains(Block) &&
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
           Found.Invariant.contains(cast<Instruction>(V));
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
      return Load->isSimple() && Memory.readBy(I) == Visibility::Public &&
             !PassedWrite;
    if (auto *Store = dyn_cast<StoreInst>(&I))
      return Store->isSimple() && Memory.writtenBy(I) == Visibility::Public &&
             isVarying(Store->getPointerOperand()) && !PassedWrite &&
             !PassedRead;
    // No iteration resets a bin that another reads.
    if (isCall(&I, Runtime::BinTotal))
      return true;
    return Memory.readBy(I) == Visibility::None &&
           Memory.writtenBy(I) == Visibility::None &&
           !I.getType()->isVoidTy() &&
           (!PassedWrite || isSafeToSpeculativelyExecute(&I));
  }
};

class AheadFinder {
public:
  explicit AheadFinder(const LoopNest &Outer)
      : Outer(Outer), DT(*Outer.Begin->getFunction()), LI(DT),
        Memory(*Outer.Begin->getFunction()) {}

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

  SetVector<Instruction *> Steps;

private:
  /// Whether every iteration makes this load, before it writes anything.
  bool isReadFirst(LoadInst &Load) const {
    const Loop *L = Outer.loop(LI);
    return L && Load.isSimple() && Memory.readBy(Load) == Visibility::Public &&
           DT.dominates(Load.getParent(), L->getLoopLatch()) &&
           all_of(L->blocks(), [&](BasicBlock *Block) {
             return all_of(*Block, [&](Instruction &I) {
               return !Memory.isSideEffect(I) || DT.dominates(&Load, &I);
             });
           });
  }

  const LoopNest &Outer;
  DominatorTree DT;
  LoopInfo LI;
  MemoryVisibility Memory;
};

} // namespace

FirstIterationBlocks findFirstIterationBlocks(const Loop &L,
                                              const Facts &Known) {
  FirstIterationBlocks Blocks;
  if (Known.Writes)
    return Blocks;
  for (BasicBlock *Block : L.blocks()) {
    auto *Test = dyn_cast<BranchInst>(Block->getTerminator());
    if (!Test || !Test->isConditional())
      continue;
    if (const auto *Truth = dyn_cast_or_null<ConstantInt>(
            initialValue(Test->getCondition(), L)))
      if (BasicBlock *Taken = Test->getSuccessor(Truth->isZero());
          Taken->getSinglePredecessor() && L.contains(Taken))
        Blocks.insert(Taken);
  }
  return Blocks;
}

EarlyCode findEarlyCode(const LoopNest &Nest, const Loop &L,
                        ArrayRef<BasicBlock *> Blocks,
                        const FirstIterationBlocks &OfFirstIteration,
                        const DominatorTree &DT,
                        const MemoryVisibility &Memory) {
  assert(L.getHeader()->phis().empty() && "carried values must be in memory");
  EarlyFinder Finder{Nest.Next, L, OfFirstIteration, DT, Memory};
  for (BasicBlock *Block : Blocks) {
    for (Instruction &I : *Block)
      Finder.visit(I);
    // A check that can end the program may protect the accesses after it.
    Finder.PassedWrite |=
        Block != L.getHeader() &&
        any_of(successors(Block), [&](auto *To) { return !L.contains(To); });
  }
  Finder.keepWhatAccessesNeed();
  Finder.Found.Speculates = !OfFirstIteration.empty();
  return Finder.Found;
}

std::optional<SmallVector<Instruction *>>
findCodeToRunAhead(Value *V, const LoopNest &Outer) {
  AheadFinder Finder(Outer);
  if (!Finder.add(V))
    return std::nullopt;
  return SmallVector<Instruction *>(Finder.Steps.getArrayRef());
}

bool mayFollowWrite(const Instruction &I, const MemoryVisibility &Memory,
                    const DominatorTree &DT, const LoopInfo &LI) {
  return any_of(instructions(I.getFunction()), [&](const Instruction &Other) {
    return Memory.isSideEffect(Other) &&
           isPotentiallyReachable(&Other, &I, nullptr, &DT, &LI);
  });
}

bool canComputeBefore(Value *V, const Instruction *Point,
                      const DominatorTree &DT) {
  auto *I = dyn_cast<Instruction>(V);
  return !I || DT.dominates(I, Point) ||
         (!isa<PHINode>(I) && !I->mayReadOrWriteMemory() &&
          isSafeToSpeculativelyExecute(I) &&
          all_of(I->operands(), [&](Value *Part) {
            return canComputeBefore(Part, Point, DT);
          }));
}

} // namespace xteam::fuse
