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
#include "fuse/model/Steps.h"
#include "fuse/prepare/OrderedSums.h"
#include "fuse/prepare/SerialLoops.h"
#include "fuse/prove/InnerLoop.h"
#include "support/Emit.h"
#include "support/OwnCalls.h"
#include "support/Policy.h"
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

static void reduceOverLanes(ArrayRef<Local> Locals, const Loop &Inner) {
  if (Locals.empty())
    return;
  IRBuilder<> B(Inner.getLoopPreheader()->getTerminator());
  SmallVector<AllocaInst *> Slots;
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
  markReduction(B, Scope::Lanes, Slots,
                [&](IRBuilderBase &C, size_t Index, Value *Left, Value *Right) {
                  const Combination &How = Locals[Index].How;
                  return emitOperator(C, How.Operator, How.KeepsOldIf, Left,
                                      Right);
                });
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

/// The lanes run a copy of the loop. A group of one runs the loop itself, as it
/// would gain nothing from staging its terms.
static void spreadInOrder(const ParallelInnerLoop &Found, Value *Trips,
                          Value *ThreadLimit, ArrayRef<Counter> Counters,
                          ArrayRef<RowStream> Streams, LoopAnalyses &Analyses) {
  IRBuilder<> B(Found.Inner->getLoopPreheader()->getTerminator());
  Value *IsAlone = B.CreateICmpEQ(
      callRuntime(B, Runtime::GroupSize, groupWidth(B, Map)), B.getInt32(1));
  Value *Length = B.CreateZExt(Trips, B.getInt64Ty());
  Trips =
      B.CreateSelect(IsAlone, Constant::getNullValue(Trips->getType()), Trips);
  ValueToValueMapTy Copies;
  const Loop &Copy =
      copyInFront(*Found.Inner, Trips, Counters, Copies, Analyses);
  const LoopNest Marked = markSerialLoop(Copy, Level::Lanes, Trips, ThreadLimit,
                                         copiesOf(Counters, Copies));
  Marked.setWholeLength(Length);
  stageSums(Marked, Copy,
            map_to_vector(Found.Ordered,
                          [&](const OrderedSum &Sum) {
                            return *matchOrderedSum(
                                *cast<PHINode>(Copies[Sum.Carried]), Copy);
                          }),
            Streams);
}

static void spread(ParallelInnerLoop &Found, LoopAnalyses &Analyses) {
  const Loop &Inner = *Found.Inner;
  ScalarEvolution &SE = Analyses.SE;
  SmallVector<Local> Locals;
  for (const auto &[Carried, How] : Found.Reduced) {
    SE.forgetValue(Carried);
    Locals.push_back({moveToStack(*Carried, How, Inner), How});
  }
  Found.Nest.takeDimensions();
  Found.Nest.setLevel(Level::Teams);
  // As rows, its threads are bounded by the launch alone.
  Found.Nest.setThreadLimit(nullptr);

  SCEVExpander Expander(SE, "row");
  IRBuilder<> B(Inner.getLoopPreheader()->getTerminator());
  auto Expand = [&](const SCEV *S) {
    return Expander.expandCodeFor(S, S->getType(), B.GetInsertPoint());
  };
  // If a row's iterations may depend on each other, one lane runs them all.
  Value *ThreadLimit = B.CreateSelect(Found.Walks->emitOverlap(Expander),
                                      B.getInt32(1), B.getInt32(UINT32_MAX));
  Value *Trips = Expand(SE.getBackedgeTakenCount(&Inner));
  SmallVector<Counter> Counters;
  for (auto [Phi, Step] : Found.Counters)
    Counters.push_back({Phi, Expand(Step)});

  const auto Streams = Found.Walks->emitStreams(Expander, *Found.Outer);

  reduceOverLanes(Locals, Inner);
  syncAroundWrites(Found);
  if (Found.Ordered.empty())
    markSerialLoop(Inner, Level::Lanes, Trips, ThreadLimit, Counters);
  else
    spreadInOrder(Found, Trips, ThreadLimit, Counters, Streams, Analyses);
  leaveTailToLeader(*Found.Tail, *Found.Outer);
}

std::optional<uint64_t> spreadInnerLoop(Function &F, const Facts &Known,
                                        Mapping Before) {
  if (!mayRegroupThreads(F, Known, Before))
    return std::nullopt;
  hoistInvariants(F);
  LoopAnalyses Analyses(F);
  auto Found = findParallelInnerLoop(F, Known, Analyses);
  if (!Found)
    return std::nullopt;
  const uint64_t Bytes = stagingBytes(Found->Ordered);
  if (Bytes != 0 &&
      (!isEnabled(Step::StageSums) || Bytes > policy::MaxStaticSharedBytes))
    return std::nullopt;
  spread(*Found, Analyses);
  return Bytes;
}

} // namespace xteam::fuse
