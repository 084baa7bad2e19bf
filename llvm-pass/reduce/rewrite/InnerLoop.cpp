// With the pragma on the outer of two loops, each thread walks along a row of
// its own, and no two threads' loads coalesce. If the inner loop only updates
// reduction items, it can be a loop over lanes: a group of threads takes the
// row, and each repeats the code around that loop.

#include "Rewrite.h"

#include "Updates.h"
#include "reduce/support/Calls.h"
#include "reduce/support/LoopFacts.h"
#include "reduce/support/Memory.h"
#include "reduce/support/Simplify.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

using namespace llvm;

namespace xteam {
namespace {

/// An access to shared memory in the inner loop.
struct Walk {
  const SCEV *Address;
  uint64_t Size;
  bool Writes;
};

class InnerLoop : LoopFacts {
public:
  InnerLoop(Kernel &K, const WorkLoop &Work)
      : LoopFacts(K.F), K(K), Work(Work), Memory(K.F), Outer(Work.loop(LI)) {}

  bool canShare() {
    if (!Outer || Outer->isInnermost())
      return false;
    for (Inner = Outer; Inner->getSubLoops().size() == 1;)
      Inner = Inner->getSubLoops().front();
    return Inner->isInnermost() && isCounted() && onlyUpdatesItems() &&
           findWalks() &&
           any_of(Walks, [&](const Walk &W) { return followsRow(W); }) &&
           findPairsToCheck();
  }

  void share() {
    BasicBlock *Preheader = Inner->getLoopPreheader(),
               *Header = Inner->getHeader();
    IRBuilder<> B(Preheader->getTerminator());
    SCEVExpander Expander(SE, "row");
    auto Expand = [&](const SCEV *S) {
      return Expander.expandCodeFor(S, S->getType(),
                                    Preheader->getTerminator());
    };
    const bool Writes = any_of(Walks, [](const Walk &W) { return W.Writes; });
    Value *Overlap =
        !Writes ? B.getFalse()
                : Expander.expandCodeForPredicate(&Assumed->getPredicate(),
                                                  Preheader->getTerminator());
    for (auto [First, Second] : ToCheck) {
      auto [FirstBegin, FirstEnd] = boundsOf(First);
      auto [SecondBegin, SecondEnd] = boundsOf(Second);
      Value *Reaches = B.CreateICmpULT(Expand(FirstBegin), Expand(SecondEnd));
      Value *IsReached = B.CreateICmpULT(Expand(SecondBegin), Expand(FirstEnd));
      Overlap = B.CreateOr(Overlap, B.CreateAnd(Reaches, IsReached));
    }
    SmallVector<std::pair<PHINode *, Value *>> Counters;
    for (PHINode &Counter : Header->phis())
      Counters.emplace_back(
          &Counter,
          Expand(walkOf(SE.getSCEV(&Counter))->getStepRecurrence(SE)));
    Value *Count = Expand(Trips);

    K.Plan.Shape = abi::LoopShape::Rows;
    Work.setLevel(Level::Teams);
    // The code around the loop may read what it writes.
    for (Instruction *Edge :
         {Preheader->getTerminator(), &Inner->getExitBlock()->front()}) {
      IRBuilder<> At(Edge);
      if (Writes)
        callRuntime(At, "group_sync", Effect::Collective, At.getVoidTy(),
                    K.groupWidth(At));
    }
    auto *Test = cast<BranchInst>(Header->getTerminator());
    if (!Inner->contains(Test->getSuccessor(0)))
      Test->swapSuccessors();
    Value *Index =
        markLoop(Preheader, Header, Level::Lanes,
                 B.CreateZExt(Count, B.getInt64Ty()), Count->getType(),
                 B.CreateSelect(Overlap, B.getInt32(1), B.getInt32(UINT32_MAX)))
            .Next;
    cast<Instruction>(Index)->moveBefore(Header->getFirstNonPHIIt());
    B.SetInsertPoint(cast<Instruction>(Index)->getNextNode());
    for (auto [Counter, Step] : Counters) {
      Value *Start = Counter->getIncomingValueForBlock(Preheader);
      Value *Distance =
          B.CreateMul(B.CreateZExtOrTrunc(Index, Step->getType()), Step);
      Counter->replaceAllUsesWith(Start->getType()->isPointerTy()
                                      ? B.CreatePtrAdd(Start, Distance)
                                      : B.CreateAdd(Start, Distance));
      Counter->eraseFromParent();
    }
  }

private:
  const SCEVAddRecExpr *walkOf(const SCEV *S) const {
    const auto *Steps = dyn_cast<SCEVAddRecExpr>(S);
    return Steps && Steps->getLoop() == Inner && Steps->isAffine() ? Steps
                                                                   : nullptr;
  }

  bool canExpand(const SCEV *S) {
    return SCEVExpander(SE, "").isSafeToExpandAt(
        S, Inner->getLoopPreheader()->getTerminator());
  }

  /// It tests at its top, carries only counters, and leaves no value behind.
  bool isCounted() {
    BasicBlock *Header = Inner->getHeader();
    if (!Inner->isLoopSimplifyForm() || Inner->getExitingBlock() != Header ||
        Inner->getLoopLatch() == Header ||
        !isa<BranchInst>(Header->getTerminator()) ||
        !Inner->getExitBlock()->phis().empty() ||
        any_of(*Header, [](Instruction &I) {
          return I.mayReadOrWriteMemory() || I.isIntDivRem();
        }))
      return false;
    Trips = SE.getBackedgeTakenCount(Inner);
    if (isa<SCEVCouldNotCompute>(Trips) || !canExpand(Trips) ||
        SE.getTypeSizeInBits(Trips->getType()) > 64)
      return false;
    return all_of(Header->phis(),
                  [&](PHINode &Carried) {
                    const auto *Steps = SE.isSCEVable(Carried.getType())
                                            ? walkOf(SE.getSCEV(&Carried))
                                            : nullptr;
                    return Steps && canExpand(Steps->getStepRecurrence(SE));
                  }) &&
           all_of(*Header, [&](Instruction &I) {
             return all_of(I.users(), [&](User *U) {
               return Inner->contains(cast<Instruction>(U));
             });
           });
  }

  /// Each thread's items then hold its share of the inner iterations.
  bool onlyUpdatesItems() {
    SmallPtrSet<const Value *, 8> Items;
    for (const Reduction &R : findReductions(K.F))
      for (unsigned I = 0; I < R.numItems(); ++I)
        Items.insert(R.item(I));
    SmallPtrSet<const Instruction *, 8> Updating;
    for (BasicBlock *Block : Inner->blocks())
      for (Instruction &I : *Block)
        if (auto *Store = dyn_cast<StoreInst>(&I);
            Store && Items.contains(objectOf(Store->getPointerOperand())))
          if (const auto U = matchUpdate(*Store))
            Updating.insert({U->Old, U->Store});
    for (BasicBlock *Block : Outer->blocks()) {
      for (Instruction &I : *Block) {
        const Reach Read = Memory.readBy(I), Written = Memory.writtenBy(I);
        if (!Updating.contains(&I) &&
            (Read == Reach::Private || Read == Reach::Either ||
             (Written != Reach::Nothing &&
              (Written != Reach::Shared || !Inner->contains(&I)))))
          return false;
      }
    }
    return true;
  }

  bool findWalks() {
    Assumed.emplace(SE, *Inner);
    for (BasicBlock *Block : Inner->blocks()) {
      for (Instruction &I : *Block) {
        if (std::max(Memory.readBy(I), Memory.writtenBy(I)) != Reach::Shared)
          continue;
        if (!isa<LoadInst, StoreInst>(I) || I.isVolatile() || I.isAtomic())
          return false;
        Value *Pointer = getLoadStorePointerOperand(&I);
        const SCEV *Steps = Assumed->getAsAddRec(Pointer);
        Walks.push_back(
            {Steps ? Steps : SE.getSCEV(Pointer),
             K.F.getDataLayout().getTypeStoreSize(getLoadStoreType(&I)),
             isa<StoreInst>(I)});
      }
    }
    return true;
  }

  /// Zero unless the address takes steps of a constant size.
  int64_t strideOf(const Walk &W) {
    const auto *Steps = walkOf(W.Address);
    const auto *Stride =
        Steps ? dyn_cast<SCEVConstant>(Steps->getStepRecurrence(SE)) : nullptr;
    return Stride ? Stride->getAPInt().getSExtValue() : 0;
  }

  /// Small steps, from a start that differs between rows.
  bool followsRow(const Walk &W) {
    constexpr int64_t LargestStep = 16;
    return strideOf(W) != 0 && std::abs(strideOf(W)) <= LargestStep &&
           !SE.isLoopInvariant(walkOf(W.Address)->getStart(), Outer);
  }

  std::pair<const SCEV *, const SCEV *> boundsOf(const Walk &W) {
    const SCEV *First = W.Address, *Last = W.Address;
    if (const auto *Steps = walkOf(W.Address)) {
      First = Steps->getStart();
      Last = Steps->evaluateAtIteration(Trips, SE);
    }
    if (strideOf(W) < 0)
      std::swap(First, Last);
    return {First, SE.getAddExpr(Last, SE.getConstant(SE.getEffectiveSCEVType(
                                                          Last->getType()),
                                                      W.Size))};
  }

  /// A store must share nothing with another iteration's accesses. Between two
  /// arrays that is checked for each row.
  bool findPairsToCheck() {
    auto HasBounds = [&](const Walk &W) {
      return (strideOf(W) != 0 || SE.isLoopInvariant(W.Address, Inner)) &&
             canExpand(boundsOf(W).first) && canExpand(boundsOf(W).second);
    };
    for (const Walk &Store : Walks) {
      for (const Walk &Other : Walks) {
        if (!Store.Writes ||
            (Other.Address == Store.Address &&
             static_cast<uint64_t>(std::abs(strideOf(Store))) >=
                 std::max(Store.Size, Other.Size)))
          continue;
        if (SE.getPointerBase(Store.Address) ==
                SE.getPointerBase(Other.Address) ||
            Store.Address->getType() != Other.Address->getType() ||
            !HasBounds(Store) || !HasBounds(Other))
          return false;
        ToCheck.emplace_back(Store, Other);
      }
    }
    return true;
  }

  Kernel &K;
  const WorkLoop &Work;
  const MemoryReach Memory;
  Loop *Outer, *Inner = nullptr;
  const SCEV *Trips = nullptr;
  /// That indices do not overflow.
  std::optional<PredicatedScalarEvolution> Assumed;
  SmallVector<Walk> Walks;
  SmallVector<std::pair<Walk, Walk>> ToCheck;
};

} // namespace

void shareInnerLoop(Kernel &K) {
  if (K.Plan.Shape != abi::LoopShape::Grid || K.Replicates ||
      !K.Observer.empty())
    return;
  hoistInvariants(K.F);
  const SmallVector<WorkLoop> Loops = findLoops(K.F);
  if (Loops.size() != 1 || !isa<Constant>(Loops.front().threadLimit()) ||
      !cast<Constant>(Loops.front().threadLimit())->isAllOnesValue())
    return;
  InnerLoop Candidate(K, Loops.front());
  if (Candidate.canShare())
    Candidate.share();
}

} // namespace xteam
