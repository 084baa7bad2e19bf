// With the pragma on the outer of two loops, each thread walks along a row of
// its own, and no two threads' loads coalesce. If the inner loop carries
// nothing but reductions, it can be a loop over lanes. A group of threads takes
// the row: all repeat the code before that loop, and the first runs the code
// after it.

#include "Rewrite.h"

#include "RowWalks.h"
#include "reduce/prove/Order.h"
#include "reduce/support/Calls.h"
#include "reduce/support/Simplify.h"
#include "reduce/support/Updates.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

using namespace llvm;

namespace xteam {
namespace {

/// Moves a variable that only the latch updates to the stack, where updates are
/// matched. If nothing comes of it, it returns to a register later.
std::optional<Update> asUpdate(PHINode &Carried, const Loop &L) {
  BasicBlock *Latch = L.getLoopLatch(), *Preheader = L.getLoopPreheader();
  Instruction *FirstUser = Latch->getTerminator();
  for (User *U : Carried.users()) {
    auto *I = cast<Instruction>(U);
    if (L.contains(I) && (I->getParent() != Latch || isa<PHINode>(I)))
      return std::nullopt;
    if (L.contains(I) && I->comesBefore(FirstUser))
      FirstUser = I;
  }
  Value *Slot = createStackSlot(*Latch->getParent(), Carried.getType());
  auto LoadAt = [&](Instruction *I) {
    return IRBuilder<>(I).CreateLoad(Carried.getType(), Slot);
  };
  IRBuilder<>(Preheader->getTerminator())
      .CreateStore(Carried.getIncomingValueForBlock(Preheader), Slot);
  StoreInst *Store =
      IRBuilder<>(Latch->getTerminator())
          .CreateStore(Carried.getIncomingValueForBlock(Latch), Slot);
  Carried.replaceUsesWithIf(
      LoadAt(FirstUser->isTerminator() ? Store : FirstUser),
      [&](Use &U) { return L.contains(cast<Instruction>(U.getUser())); });
  Carried.replaceAllUsesWith(LoadAt(&L.getExitBlock()->front()));
  Carried.eraseFromParent();
  return matchUpdate(*Store);
}

/// Combines lists of the locals that `Updates` work on.
Function *createCombiner(Function &Sibling, ArrayRef<Update> Updates) {
  Function *Combiner = createCallback(Sibling, "");
  Combiner->setName("xteam_combine_locals");
  IRBuilder<> B(&Combiner->getEntryBlock().front());
  for (auto [Index, U] : enumerate(Updates)) {
    auto Item = [&](unsigned Side) {
      return B.CreateLoad(
          B.getPtrTy(),
          B.CreateConstGEP1_32(B.getPtrTy(), Combiner->getArg(Side), Index));
    };
    Value *Left = Item(0), *Right = B.CreateLoad(U.type(), Item(1));
    B.CreateStore(emitOperator(B, U.Operator, U.KeepsOldIf,
                               B.CreateLoad(U.type(), Left), Right),
                  Left);
  }
  return Combiner;
}

class InnerLoop : LoopFacts {
public:
  InnerLoop(Kernel &K, const WorkLoop &Work)
      : LoopFacts(K.F), K(K), Work(Work), Outer(Work.loop(LI)) {}

  bool canShare() {
    if (!Outer || Outer->isInnermost() || !Outer->getLoopLatch() ||
        !Outer->getHeader()->phis().empty())
      return false;
    for (Inner = Outer; Inner->getSubLoops().size() == 1;)
      Inner = Inner->getSubLoops().front();
    if (!Inner->isInnermost() || !isCounted())
      return false;
    const MemoryReach Memory(K.F);
    Walks.emplace(*Inner, SE);
    findTail();
    return Tail && Walks->analyse(Memory) &&
           Walks->followRowsOf(*Outer, *Work.Next) && repeatsNoEffect(Memory) &&
           carriesOnlyReductions();
  }

  void share() {
    BasicBlock *Preheader = Inner->getLoopPreheader(),
               *Header = Inner->getHeader();
    K.Plan.Shape = abi::LoopShape::Rows;
    Work.setLevel(Level::Teams);
    SCEVExpander Expander(SE, "row");
    auto Expand = [&](const SCEV *S) {
      return Expander.expandCodeFor(S, S->getType(),
                                    Preheader->getTerminator());
    };
    Value *Overlap = Walks->emitOverlap(Expander);
    Value *Count = Expand(SE.getBackedgeTakenCount(Inner));
    SmallVector<std::pair<PHINode *, Value *>> Counters;
    for (PHINode &Counter : Header->phis())
      Counters.emplace_back(&Counter,
                            Expand(stepsOf(Counter)->getStepRecurrence(SE)));

    reduceLocals();
    // The code around the loop may read what it writes.
    if (TailWrites)
      syncGroupBefore(K, &*Tail->getFirstInsertionPt());
    if (Walks->write())
      for (Instruction *Edge :
           {Preheader->getTerminator(), &Inner->getExitBlock()->front()})
        syncGroupBefore(K, Edge);
    auto *Test = cast<BranchInst>(Header->getTerminator());
    if (!Inner->contains(Test->getSuccessor(0)))
      Test->swapSuccessors();
    IRBuilder<> B(Preheader->getTerminator());
    Instruction *Index =
        markLoop(Preheader, Header, Level::Lanes,
                 B.CreateZExt(Count, B.getInt64Ty()), Count->getType(),
                 B.CreateSelect(Overlap, B.getInt32(1), B.getInt32(UINT32_MAX)))
            .Next;
    Index->moveBefore(Header->getFirstNonPHIIt());
    B.SetInsertPoint(Index->getNextNode());
    for (auto [Counter, Step] : Counters) {
      Value *Start = Counter->getIncomingValueForBlock(Preheader);
      Value *Distance =
          B.CreateMul(B.CreateZExtOrTrunc(Index, Step->getType()), Step);
      Counter->replaceAllUsesWith(Start->getType()->isPointerTy()
                                      ? B.CreatePtrAdd(Start, Distance)
                                      : B.CreateAdd(Start, Distance));
      Counter->eraseFromParent();
    }
    leaveTailToLeader();
  }

private:
  /// Null unless the phi is a counter.
  const SCEVAddRecExpr *stepsOf(PHINode &Carried) {
    const auto *Steps = SE.isSCEVable(Carried.getType())
                            ? stepsIn(*Inner, SE.getSCEV(&Carried))
                            : nullptr;
    return Steps && isKnownBefore(*Inner, Steps->getStepRecurrence(SE), SE)
               ? Steps
               : nullptr;
  }

  /// It tests at its top, and its trip count is known before.
  bool isCounted() {
    BasicBlock *Header = Inner->getHeader();
    if (!Inner->isLoopSimplifyForm() || Inner->getExitingBlock() != Header ||
        Inner->getLoopLatch() == Header ||
        !isa<BranchInst>(Header->getTerminator()) ||
        any_of(*Header, [](Instruction &I) {
          return I.mayReadOrWriteMemory() || I.isIntDivRem();
        }))
      return false;
    const SCEV *Trips = SE.getBackedgeTakenCount(Inner);
    return !isa<SCEVCouldNotCompute>(Trips) &&
           isKnownBefore(*Inner, Trips, SE) &&
           SE.getTypeSizeInBits(Trips->getType()) <= 64;
  }

  /// The first block after the inner loops that every row runs.
  void findTail() {
    const SmallPtrSet<BasicBlock *, 1> NextRow{Outer->getHeader()};
    for (BasicBlock *Block = Outer->getLoopLatch();
         Block != Outer->getHeader() &&
         !isPotentiallyReachable(Block, Inner->getHeader(), &NextRow, &DT);
         Block = DT.getNode(Block)->getIDom()->getBlock())
      Tail = Block;
  }

  /// Before the tail only the inner loop has effects, and on private memory
  /// only updates of items. Each thread's items then hold its share.
  bool repeatsNoEffect(const MemoryReach &Memory) {
    SmallPtrSet<const Instruction *, 8> Updating;
    SmallSetVector<Value *, 4> Updated;
    for (BasicBlock *Block : Inner->blocks())
      for (Instruction &I : *Block)
        if (auto *Store = dyn_cast<StoreInst>(&I);
            Store && Memory.writtenBy(I) == Reach::Private)
          if (const auto U = matchUpdate(*Store)) {
            Updating.insert({U->Old, U->Store});
            Updated.insert(objectOf(Store->getPointerOperand()));
          }
    for (BasicBlock *Block : Outer->blocks()) {
      for (Instruction &I : *Block) {
        const Reach Read = Memory.readBy(I), Written = Memory.writtenBy(I);
        if (DT.dominates(Tail, Block))
          TailWrites |= Written >= Reach::Shared;
        else if (!Updating.contains(&I) &&
                 (Read == Reach::Private || Read == Reach::Either ||
                  (Written != Reach::Nothing &&
                   (Written != Reach::Shared || !Inner->contains(&I)))))
          return false;
      }
    }
    return Outer->getExitingBlock() == Outer->getHeader() &&
           areOnlyUpdated(K, Updated.getArrayRef());
  }

  /// Floating-point locals may only be regrouped in a `simd` loop.
  bool carriesOnlyReductions() {
    const bool IsSimd =
        getBooleanLoopAttribute(Inner, "llvm.loop.vectorize.enable");
    if (!Inner->getExitBlock()->phis().empty())
      return false;
    for (Instruction &I : make_early_inc_range(*Inner->getHeader())) {
      auto *Carried = dyn_cast<PHINode>(&I);
      if (Carried && !stepsOf(*Carried)) {
        SE.forgetValue(Carried);
        const auto U = IsSimd || Carried->getType()->isIntegerTy()
                           ? asUpdate(*Carried, *Inner)
                           : std::nullopt;
        if (!U || U->takesNaN())
          return false;
        Locals.push_back(*U);
      } else if (any_of(I.users(), [&](User *U) {
                   return !Inner->contains(cast<Instruction>(U));
                 })) {
        return false;
      }
    }
    return true;
  }

  void reduceLocals() {
    if (Locals.empty())
      return;
    IRBuilder<> B(Inner->getLoopPreheader()->getTerminator());
    SmallVector<Value *> Slots;
    for (const Update &U : Locals) {
      Slots.push_back(U.Store->getPointerOperand());
      // A part of a sum may overflow where the whole does not.
      for (Instruction *Step : U.Steps)
        Step->dropPoisonGeneratingFlags();
      // The other operators may meet the first value any number of times.
      if (is_contained({RecurKind::Add, RecurKind::FAdd, RecurKind::Xor},
                       U.Operator))
        B.CreateStore(
            B.CreateSelect(leadsGroup(K, B),
                           B.CreateLoad(U.type(), Slots.back()),
                           getRecurrenceIdentity(U.Operator, U.type(), {})),
            Slots.back());
    }
    B.SetInsertPoint(&Inner->getExitBlock()->front());
    markReduction(B, Scope::Lanes, createCombiner(K.F, Locals), Slots);
  }

  void leaveTailToLeader() {
    BasicBlock *Latch = Outer->getLoopLatch();
    BasicBlock *End = Latch->splitBasicBlock(Latch->getTerminator());
    auto First = Tail->getFirstInsertionPt();
    // When the loop ends at the tail, its reduction and barriers are there.
    for (Instruction &I : *Tail)
      if (isMarker(I) || calleeName(I).ends_with("group_sync"))
        First = std::next(I.getIterator());
    BasicBlock *Rest = Tail->splitBasicBlock(First);
    IRBuilder<> B(Tail->getTerminator());
    B.CreateCondBr(leadsGroup(K, B), Rest, End);
    Tail->getTerminator()->eraseFromParent();
  }

  Kernel &K;
  const WorkLoop &Work;
  Loop *Outer, *Inner = nullptr;
  BasicBlock *Tail = nullptr;
  bool TailWrites = false;
  std::optional<RowWalks> Walks;
  SmallVector<Update> Locals;
};

} // namespace

void shareInnerLoop(Kernel &K) {
  if (K.Plan.Shape != abi::LoopShape::Grid || K.Replicates || K.Waits ||
      K.RepeatsLoop || !K.Observer.empty() || !findChunkRepeats(K.F).empty())
    return;
  hoistInvariants(K.F);
  const SmallVector<WorkLoop> Loops = findLoops(K.F);
  if (Loops.size() != 1 || relianceOf(K, Loops.front()) == Reliance::Always ||
      !PatternMatch::match(Loops.front().threadLimit(),
                           PatternMatch::m_AllOnes()))
    return;
  InnerLoop Candidate(K, Loops.front());
  if (Candidate.canShare())
    Candidate.share();
}

} // namespace xteam
