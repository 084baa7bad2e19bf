// Turns each serial inner loop into a loop over lanes:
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

/// The code around the loops may read what they, or the first lane, write.
static void syncAroundWrites(const ParallelRow &Row) {
  if (Row.TailWrites)
    syncGroupBefore(&*Row.Tail->getFirstInsertionPt(), Map);
  for (const ParallelInnerLoop &Inner : Row.Loops)
    if (Inner.Walks->write())
      for (Instruction *Edge :
           {Inner.Serial->getLoopPreheader()->getTerminator(),
            &Inner.Serial->getExitBlock()->front()})
        syncGroupBefore(Edge, Map);
}

static void leaveTailToLeader(BasicBlock &Tail, BasicBlock *Latch) {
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

namespace {
/// What the markers of an inner loop take, computed in its preheader.
struct Bounds {
  Value *Trips, *ThreadLimit;
  SmallVector<Counter> Counters;
  SmallVector<RowStream> Streams;
};
} // namespace

static Bounds emitBounds(const ParallelInnerLoop &Inner, const Loop &Outer,
                         ScalarEvolution &SE) {
  SCEVExpander Expander(SE, "row");
  IRBuilder<> B(Inner.Serial->getLoopPreheader()->getTerminator());
  auto Expand = [&](const SCEV *S) {
    return Expander.expandCodeFor(S, S->getType(), B.GetInsertPoint());
  };
  Bounds Made;
  // If a row's iterations may depend on each other, one lane runs them all.
  Made.ThreadLimit = B.CreateSelect(Inner.Walks->emitOverlap(Expander),
                                    B.getInt32(1), B.getInt32(UINT32_MAX));
  Made.Trips = Expand(SE.getBackedgeTakenCount(Inner.Serial));
  for (auto [Phi, Step] : Inner.Counters)
    Made.Counters.push_back({Phi, Expand(Step)});
  Made.Streams = Inner.Walks->emitStreams(Expander, Outer);
  return Made;
}

/// The lanes run a copy of the loop. A group of one runs the loop itself, as it
/// would gain nothing from staging its terms.
static StagedLoop markCopy(const ParallelInnerLoop &Inner, const Bounds &Its,
                           LoopAnalyses &Analyses) {
  IRBuilder<> B(Inner.Serial->getLoopPreheader()->getTerminator());
  Value *IsAlone = B.CreateICmpEQ(
      callRuntime(B, Runtime::GroupSize, groupWidth(B, Map)), B.getInt32(1));
  Value *Length = B.CreateZExt(Its.Trips, B.getInt64Ty());
  Value *Trips = B.CreateSelect(
      IsAlone, Constant::getNullValue(Its.Trips->getType()), Its.Trips);
  ValueToValueMapTy Copies;
  const Loop &Copy =
      copyInFront(*Inner.Serial, Trips, Its.Counters, Copies, Analyses);
  StagedLoop Staged{markSerialLoop(Copy, Level::Lanes, Trips, Its.ThreadLimit,
                                   copiesOf(Its.Counters, Copies)),
                    &Copy,
                    {},
                    Its.Streams};
  Staged.Nest.setWholeLength(Length);
  for (const OrderedSum &Sum : Inner.Ordered)
    Staged.Sums.push_back(
        *matchOrderedSum(*cast<PHINode>(Copies[Sum.Carried]), Copy));
  return Staged;
}

static void spread(ParallelRow &Row, unsigned TermsPerLane,
                   LoopAnalyses &Analyses) {
  Row.Nest.takeDimensions();
  Row.Nest.setLevel(Level::Teams);
  // As rows, its threads are bounded by the launch alone.
  Row.Nest.setThreadLimit(nullptr);

  // Scalar evolution is asked before any loop changes its blocks.
  std::vector<SmallVector<Local>> Locals;
  for (const ParallelInnerLoop &Inner : Row.Loops) {
    Locals.emplace_back();
    for (const auto &[Carried, How] : Inner.Reduced) {
      Analyses.SE.forgetValue(Carried);
      Locals.back().push_back({moveToStack(*Carried, How, *Inner.Serial), How});
    }
  }
  const auto AllBounds =
      map_to_vector<1>(Row.Loops, [&](const ParallelInnerLoop &Inner) {
        return emitBounds(Inner, *Row.Outer, Analyses.SE);
      });
  for (auto [Inner, Its] : zip(Row.Loops, Locals))
    reduceOverLanes(Its, *Inner.Serial);
  syncAroundWrites(Row);

  std::vector<StagedLoop> Staged;
  for (auto [Inner, Its] : zip(Row.Loops, AllBounds)) {
    if (Inner.Ordered.empty())
      markSerialLoop(*Inner.Serial, Level::Lanes, Its.Trips, Its.ThreadLimit,
                     Its.Counters);
    else
      Staged.push_back(markCopy(Inner, Its, Analyses));
  }
  BasicBlock *Latch = Row.Outer->getLoopLatch();
  for (const StagedLoop &Each : Staged)
    stageSums(Each, TermsPerLane);
  leaveTailToLeader(*Row.Tail, Latch);
  for (StoreInst *Store : Row.Stores)
    leaveToLeader(Store, Map);
}

/// Without `parallel`, a thread's items went straight into the grid step.
static void addTeamStep(Function &F) {
  if (const std::optional<Reduction> Across = findTeamsReduction(F)) {
    IRBuilder<> B(Across->Call);
    markReduction(B, Scope::Parallel, Across->combiner(),
                  to_vector_of<Value *>(Across->items()));
  }
}

std::optional<uint64_t> spreadInnerLoops(Function &F, const Facts &Known,
                                         Mapping Before) {
  if (!mayRegroupThreads(F, Known, Before))
    return std::nullopt;
  hoistInvariants(F);
  LoopAnalyses Analyses(F);
  auto Row = findParallelRow(F, Known, Analyses);
  if (!Row)
    return std::nullopt;
  SmallVector<OrderedSum, 2> Sums;
  for (const ParallelInnerLoop &Inner : Row->Loops)
    append_range(Sums, Inner.Ordered);
  const Staging Room = planStaging(Sums);
  if (!Sums.empty() && (!isEnabled(Step::StageSums) ||
                        Room.Bytes > policy::MaxStaticSharedBytes))
    return std::nullopt;
  spread(*Row, Room.TermsPerLane, Analyses);
  if (Before == Mapping::ThreadPerTeam)
    addTeamStep(F);
  return Room.Bytes;
}

} // namespace xteam::fuse
