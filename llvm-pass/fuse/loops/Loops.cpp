// Each loop becomes:
//
//   cursor = the thread's first iteration
//   if (the launch allows tiles) run tiles, which advance the cursor
//   for (; cursor < end; advance cursor) body

#include "fuse/loops/Loops.h"

#include "fuse/loops/Blocks.h"
#include "fuse/loops/Rows.h"
#include "fuse/loops/Tiles.h"
#include "fuse/model/Deferred.h"
#include "support/Emit.h"
#include "support/Formulas.h"
#include "support/OwnCalls.h"
#include "support/Policy.h"
#include "support/Slopes.h"
#include "llvm/Transforms/Utils/Local.h"

namespace xteam::fuse {

/// Whether this launch may run the tiles.
static Value *emitTilesAllowed(IRBuilderBase &B, const Dealer &Deal,
                               const LoopNest &Nest, const Portion &Mine,
                               const LoopBody &Body) {
  const bool Speculates = Body.Speculates;
  Value *Allowed = B.getTrue();
  for (BasicBlock *Block : Body.Blocks)
    for (Instruction &I : *Block)
      if (const auto Pending = PendingAtomic::match(I))
        Allowed =
            B.CreateAnd(Body.varies(Pending->isSkipped()) ||
                                Body.Invariant.contains(
                                    dyn_cast<Instruction>(Pending->isSkipped()))
                            ? B.getFalse()
                            : Pending->isSkipped(),
                        Allowed);
  if (Nest.level() == Level::Finish || Nest.level() == Level::Own)
    return Allowed;
  auto Unless = [&](Value *Obstacle) {
    Allowed = B.CreateAnd(B.CreateNot(Obstacle), Allowed);
  };
  if (Deal.Known.Writes || Speculates)
    Unless(B.CreateIsNull(
        callRuntime(B, Runtime::MayInterleave, Deal.K.argument(abi::Flags))));
  // A loop that always follows its schedule has tiles only if that is the
  // default one, which they follow too.
  if (relianceOf(Nest, Deal.Known) != Reliance::Always)
    Unless(Mine.IsScheduled);
  else if (Speculates)
    Unless(Deal.emitIsLaunchFixed(B, Nest));
  // A loop that is left to one thread may count on the order of its iterations.
  if (Nest.hasThreadLimit())
    Unless(B.CreateICmpEQ(Nest.threadLimit(), B.getInt32(1)));
  return Allowed;
}

static void addToPlan(LoopPlan &Plan, const LoopNest &Nest,
                      const LoopBody &Body, const TileShape &Shape,
                      Mapping Map) {
  Plan.BodyRegisters = std::max(Plan.BodyRegisters, Body.Registers);
  Plan.ReadsNeighbours |= Body.ReadsNeighbours;
  if (!Shape.Depths.empty())
    Plan.BytesInFlight =
        std::max(Plan.BytesInFlight,
                 Shape.Depths.front() * Shape.RunLength * Body.EarlyBytes);
  if (!Nest.isOuter())
    return;
  Plan.BytesPerIteration += Body.Bytes;
  Plan.WorkPerIteration += Body.Work;
  Plan.RunLength = Shape.RunLength;
  Plan.HasInnerLoop |= Body.HasInnerLoop && !hasRows(Map);
}

/// Whether the lanes of a row gain from reading side by side. They do not where
/// all rows read the same, or where neighbouring rows are side by side.
static bool walksAlongRow(const LoopNest &Nest, const LoopBody &Body,
                          const LoopNest &Rows) {
  return any_of(Body.PublicAccesses, [&](Instruction *I) {
    Value *Address = getLoadStorePointerOperand(I);
    if (!Address)
      return true;
    const Slope Along = slopeOf(Address, Nest.Next, Rows.Next);
    return !Along.isFlat() && Along.Is != Slope::Scaled &&
           !slopeOf(Address, Rows.Next, Nest.Next).isFlat();
  });
}

static void addRowLoopToPlan(LoopPlan &Plan, const LoopNest &Nest,
                             const LoopBody &Body, const TileShape &Shape,
                             const LoopNest &Rows) {
  unsigned Length = policy::UnsharedLengthPerLane;
  if (walksAlongRow(Nest, Body, Rows))
    Length = std::max(
        policy::MinLengthPerLane,
        Shape.Depths.empty() ? 1 : Shape.Depths.front() * Shape.RunLength);
  if (Plan.LengthPerLane == 0 ||
      Plan.LengthPerLane == policy::UnsharedLengthPerLane)
    Plan.LengthPerLane = Length;
}

/// Inverting a divisor takes longer than a small nest does.
static void delayReciprocals(IRBuilderBase &B, const LoopNest &Nest,
                             const LoopBody &Body, Value *AreNeeded) {
  if (!Nest.isOuter())
    return;
  for (CallInst *Early :
       callsTo(*Nest.Begin->getFunction(), Runtime::Reciprocal)) {
    const auto IsInBody = [&](Use &U) {
      return is_contained(Body.Blocks,
                          cast<Instruction>(U.getUser())->getParent());
    };
    if (any_of(Early->uses(), IsInBody))
      Early->replaceUsesWithIf(emitChoice(
                                   B, AreNeeded,
                                   [&] { return B.Insert(Early->clone()); },
                                   [&] { return B.getInt64(0); }),
                               IsInBody);
  }
}

/// Puts tiles in front of the loop where they are allowed and help.
static void addTiles(const Dealer &Deal, const LoopNest &Nest,
                     ArrayRef<Dimension> Dimensions, const Portion &Mine,
                     const LoopNest *Rows, LoopPlan &Plan) {
  const DominatorTree DT(Deal.K.F);
  const LoopInfo LI(DT);
  Loop *L = Nest.loop(LI);
  if (!L || !L->getLoopPreheader() || !L->getLoopLatch())
    return;
  const auto OfFirstIteration = findFirstIterationBlocks(*L, Deal.Known);
  // In memory, what the loop carries passes from the tiles to the loop itself.
  for (PHINode &Carried : make_early_inc_range(L->getHeader()->phis()))
    DemotePHIToStack(&Carried);

  const LoopBody Body = analyseBody(Nest, *L, DT, OfFirstIteration);
  const TileShape Shape = chooseTileShape(Nest, Body, Deal);
  addToPlan(Plan, Nest, Body, Shape, Deal.Map);
  if (Rows && Nest.level() == Level::Lanes)
    addRowLoopToPlan(Plan, Nest, Body, Shape, *Rows);

  forbidReordering(*L->getLoopLatch()->getTerminator());
  IRBuilder<> B(L->getLoopPreheader()->getTerminator());
  Value *Allowed = emitTilesAllowed(B, Deal, Nest, Mine, Body);
  const bool MayReorder = mayInterleave(Nest, Deal.Known, Deal.Map) &&
                          mayTakeRuns(Nest, Deal.Known);
  if (const auto Blocks = MayReorder ? planBlocks(Dimensions, Body, Deal.Known)
                                     : std::nullopt) {
    if (Nest.isOuter()) {
      Plan.Block = Blocks->Wide.value_or(Blocks->Narrow);
      Plan.IsInterchanged = Blocks->isInterchanged();
    }
    Plan.BytesInFlight = std::max(Plan.BytesInFlight, Blocks->LoadedBytes);
    emitBlocks(B, Nest, Body, Mine, Allowed, *Blocks);
    // The threads that are done skip all that the loop and its tiles prepare.
    Value *HasMore = B.CreateICmpULT(
        B.CreateLoad(Mine.End->getType(), Mine.Cursor), Mine.End);
    delayReciprocals(B, Nest, Body, HasMore);
    if (Blocks->isInterchanged())
      return;
    Allowed = B.CreateAnd(Allowed, HasMore);
  }
  if (!Shape.Depths.empty())
    emitTiles(B, Nest, Body, Mine, Allowed, Shape);
}

static void replaceMarkers(const LoopNest &Nest, const Portion &Mine,
                           const std::optional<RowGroups> &Groups) {
  IRBuilder<> B(Nest.Next);
  Value *Index = Mine.advance(B);
  if (Nest.isOuter() && Groups)
    Index = B.CreateSelect(Mine.IsScheduled, Index, Groups->emitRow(B, Index));
  Nest.Next->replaceAllUsesWith(
      B.CreateZExtOrTrunc(Index, Nest.Next->getType()));
  Nest.More->replaceAllUsesWith(B.CreateICmpULT(Index, Mine.End));
  Nest.eraseMarkers();
}

LoopPlan emitLoops(const Dealer &Deal) {
  SmallVector<LoopNest> Loops = findLoops(Deal.K.F);
  const auto Dimensions =
      map_to_vector<2>(Loops, std::mem_fn(&LoopNest::takeDimensions));
  LoopPlan Plan;
  std::optional<RowGroups> Groups;
  if (hasRows(Deal.Map))
    Groups.emplace(Deal, Loops, Plan);
  const SmallVector<Portion> Portions = Deal.emitPortions(Loops);

  const LoopNest *Rows = nullptr;
  for (const LoopNest &Nest : Loops) {
    Plan.KeptSchedule =
        std::max(Plan.KeptSchedule, relianceOf(Nest, Deal.Known));
    if (Nest.isOuter() && Groups)
      Rows = &Nest;
    if (Nest.isOuter() && Deal.Known.HasNoTeams)
      Plan.TripCount = estimateOf(Nest.tripCount());
  }
  // Outer loops first, while their bodies are still small.
  for (bool Outer : {true, false})
    for (auto [Nest, Its, Mine] : zip(Loops, Dimensions, Portions))
      if (Nest.isOuter() == Outer)
        addTiles(Deal, Nest, Its, Mine, Rows, Plan);

  for (auto [Nest, Mine] : zip(Loops, Portions))
    replaceMarkers(Nest, Mine, Groups);
  if (Groups)
    Groups->resolve(Plan);
  emitPendingAtomics(Deal.K.F);
  return Plan;
}

} // namespace xteam::fuse
