// Turns a serial inner loop into a loop over lanes:
//
//   for (row over groups) {
//     code before the loop, in every lane
//     for (index over lanes) body
//     reduce the loop's own variables over the group
//     if (leads group) tail
//   }

#include "fuse/prepare/Prepare.h"

#include "fuse/model/Reduction.h"
#include "fuse/prove/InnerLoop.h"
#include "support/Emit.h"
#include "support/OwnCalls.h"
#include "support/Simplify.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

namespace xteam::fuse {

static constexpr Mapping Map = Mapping::GroupPerThread;

namespace {
/// A variable of the inner loop that has become a reduction item.
struct Local {
  AllocaInst *Slot;
  Combination How;

  Type *type() const { return Slot->getAllocatedType(); }
};
} // namespace

static AllocaInst *moveToStack(PHINode &Carried, const Combination &How,
                               const Loop &L) {
  BasicBlock *Latch = L.getLoopLatch(), *Preheader = L.getLoopPreheader();
  AllocaInst *Slot = createStackSlot(*Latch->getParent(), Carried.getType());
  auto LoadAt = [&](Instruction *I) {
    return IRBuilder<>(I).CreateLoad(Carried.getType(), Slot);
  };
  for (BasicBlock *From : {Preheader, Latch})
    IRBuilder<>(From->getTerminator())
        .CreateStore(Carried.getIncomingValueForBlock(From), Slot);
  Carried.replaceUsesWithIf(LoadAt(How.Steps.front()), [&](Use &U) {
    return L.contains(cast<Instruction>(U.getUser()));
  });
  Carried.replaceAllUsesWith(LoadAt(&L.getExitBlock()->front()));
  Carried.eraseFromParent();
  return Slot;
}

static Function *createListCombiner(Function &Model, ArrayRef<Local> Locals) {
  Function *Combiner = createCallback(Model, "xteam_combine_locals");
  IRBuilder<> B(&Combiner->getEntryBlock().front());
  for (auto [Index, Each] : enumerate(Locals)) {
    auto Item = [&](unsigned Side) {
      return B.CreateLoad(
          B.getPtrTy(),
          B.CreateConstGEP1_32(B.getPtrTy(), Combiner->getArg(Side), Index));
    };
    Value *Left = Item(0), *Right = B.CreateLoad(Each.type(), Item(1));
    B.CreateStore(emitOperator(B, Each.How.Operator, Each.How.KeepsOldIf,
                               B.CreateLoad(Each.type(), Left), Right),
                  Left);
  }
  return Combiner;
}

static void reduceOverLanes(ArrayRef<Local> Locals, const Loop &Inner) {
  if (Locals.empty())
    return;
  IRBuilder<> B(Inner.getLoopPreheader()->getTerminator());
  SmallVector<Value *> Slots;
  for (const Local &Each : Locals) {
    Slots.push_back(Each.Slot);
    // A part of a sum may overflow where the whole does not.
    for (Instruction *Step : Each.How.Steps)
      Step->dropPoisonGeneratingFlags();
    // The value from before the loop must count once. To the other operators,
    // it makes no difference if every lane starts from it.
    if (is_contained({RecurKind::Add, RecurKind::FAdd, RecurKind::Xor},
                     Each.How.Operator))
      B.CreateStore(B.CreateSelect(leadsGroup(B, Map),
                                   B.CreateLoad(Each.type(), Each.Slot),
                                   getRecurrenceIdentity(Each.How.Operator,
                                                         Each.type(), {})),
                    Each.Slot);
  }
  B.SetInsertPoint(&Inner.getExitBlock()->front());
  markReduction(B, Scope::Lanes,
                createListCombiner(*Inner.getHeader()->getParent(), Locals),
                Slots);
}

/// The code around the loop may read what the loop or the tail writes.
static void syncAroundWrites(const ParallelInnerLoop &Found) {
  if (Found.TailWrites)
    syncGroupBefore(&*Found.Tail->getFirstInsertionPt(), Map);
  if (Found.Walks->write())
    for (Instruction *Edge : {Found.Inner->getLoopPreheader()->getTerminator(),
                              &Found.Inner->getExitBlock()->front()})
      syncGroupBefore(Edge, Map);
}

/// `Counters` become functions of the new index. If `Overlaps` holds for a row,
/// one lane runs all its iterations.
static void markOverLanes(const Loop &Inner, Value *Trips, Value *Overlaps,
                          ArrayRef<std::pair<PHINode *, Value *>> Counters) {
  BasicBlock *Preheader = Inner.getLoopPreheader(), *Header = Inner.getHeader();
  auto *Test = cast<BranchInst>(Header->getTerminator());
  if (!Inner.contains(Test->getSuccessor(0)))
    Test->swapSuccessors();
  IRBuilder<> B(Preheader->getTerminator());
  Instruction *Index =
      markLoop(Preheader, Header, Level::Lanes,
               B.CreateZExt(Trips, B.getInt64Ty()), Trips->getType(),
               B.CreateSelect(Overlaps, B.getInt32(1), B.getInt32(UINT32_MAX)))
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
}

static void leaveTailToLeader(BasicBlock &Tail, const Loop &Outer) {
  BasicBlock *Latch = Outer.getLoopLatch();
  BasicBlock *End = Latch->splitBasicBlock(Latch->getTerminator());
  // If the loop exits into the tail, its reduction and barriers are there, and
  // all lanes must reach them.
  auto First = Tail.getFirstInsertionPt();
  for (Instruction &I : Tail)
    if (isMarker(I) || isCall(&I, Runtime::GroupSync))
      First = std::next(I.getIterator());
  BasicBlock *Rest = Tail.splitBasicBlock(First);
  IRBuilder<> B(Tail.getTerminator());
  B.CreateCondBr(leadsGroup(B, Map), Rest, End);
  Tail.getTerminator()->eraseFromParent();
}

static void spread(const ParallelInnerLoop &Found, ScalarEvolution &SE) {
  const Loop &Inner = *Found.Inner;
  SmallVector<Local> Locals;
  for (const auto &[Carried, How] : Found.Reduced) {
    SE.forgetValue(Carried);
    Locals.push_back({moveToStack(*Carried, How, Inner), How});
  }
  Found.Nest.setLevel(Level::Teams);

  SCEVExpander Expander(SE, "row");
  auto Expand = [&](const SCEV *S) {
    return Expander.expandCodeFor(S, S->getType(),
                                  Inner.getLoopPreheader()->getTerminator());
  };
  Value *Overlaps = Found.Walks->emitOverlap(Expander);
  Value *Trips = Expand(SE.getBackedgeTakenCount(&Inner));
  SmallVector<std::pair<PHINode *, Value *>> Counters;
  for (auto [Counter, Step] : Found.Counters)
    Counters.emplace_back(Counter, Expand(Step));

  reduceOverLanes(Locals, Inner);
  syncAroundWrites(Found);
  markOverLanes(Inner, Trips, Overlaps, Counters);
  leaveTailToLeader(*Found.Tail, *Found.Outer);
}

Mapping spreadInnerLoop(Function &F, const Facts &Known, Mapping Before) {
  if (!mayRegroupThreads(F, Known, Before))
    return Before;
  hoistInvariants(F);
  LoopAnalyses Analyses(F);
  const auto Found = findParallelInnerLoop(F, Known, Analyses);
  if (!Found)
    return Before;
  spread(*Found, Analyses.SE);
  return Map;
}

} // namespace xteam::fuse
