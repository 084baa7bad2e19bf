// Each loop becomes:
//
//   cursor = the thread's first iteration
//   if (the launch allows tiles) run tiles, which advance the cursor
//   for (; cursor < end; advance cursor) body

#include "fuse/loops/Loops.h"

#include "fuse/loops/Portions.h"
#include "fuse/loops/Tiles.h"
#include "support/OwnCalls.h"
#include "llvm/Transforms/Utils/Local.h"

namespace xteam::fuse {

/// Whether this launch may run the tiles.
static Value *emitTilesAllowed(IRBuilderBase &B, const Dealer &Deal,
                               const LoopNest &Nest, const Portion &Mine,
                               bool Speculates) {
  Value *Allowed = B.getTrue();
  if (Nest.level() == Level::Finish)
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
  // A row's loop is left to one thread if its iterations are not independent.
  if (Nest.level() == Level::Lanes)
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

/// Puts tiles in front of the loop where they are allowed and help.
static void addTiles(const Dealer &Deal, const LoopNest &Nest,
                     const Portion &Mine, LoopPlan &Plan) {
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
  const TileShape Shape = chooseTileShape(Nest, Body, Deal.Known, Deal.Map);
  addToPlan(Plan, Nest, Body, Shape, Deal.Map);

  forbidReordering(*L->getLoopLatch()->getTerminator());
  if (Shape.Depths.empty())
    return;
  IRBuilder<> B(L->getLoopPreheader()->getTerminator());
  emitTiles(B, Nest, Body, Mine,
            emitTilesAllowed(B, Deal, Nest, Mine, Body.Speculates), Shape);
}

static void replaceMarkers(const LoopNest &Nest, const Portion &Mine,
                           const RowGroups &Rows) {
  IRBuilder<> B(Nest.Next);
  Value *Index = Mine.advance(B);
  if (Nest.isOuter() && Rows.ShareLog2)
    Index = B.CreateSelect(Mine.IsScheduled, Index, Rows.emitRow(B, Index));
  Nest.Next->replaceAllUsesWith(
      B.CreateZExtOrTrunc(Index, Nest.Next->getType()));
  Nest.More->replaceAllUsesWith(B.CreateICmpULT(Index, Mine.End));
  Nest.eraseMarkers();
}

LoopPlan emitLoops(const Kernel &K, const Facts &Known, Mapping Map) {
  const Dealer Deal{K, Known, Map};
  const SmallVector<LoopNest> Loops = findLoops(K.F);
  const RowGroups Rows =
      hasRows(Map) ? chooseRowGroups(Deal, Loops) : RowGroups{};
  const SmallVector<Portion> Portions = Deal.emitPortions(Loops);

  LoopPlan Plan;
  for (const LoopNest &Nest : Loops)
    Plan.KeptSchedule = std::max(Plan.KeptSchedule, relianceOf(Nest, Known));
  // Outer loops first, while their bodies are still small.
  for (bool Outer : {true, false})
    for (auto [Nest, Mine] : zip(Loops, Portions))
      if (Nest.isOuter() == Outer)
        addTiles(Deal, Nest, Mine, Plan);

  for (auto [Nest, Mine] : zip(Loops, Portions))
    replaceMarkers(Nest, Mine, Rows);
  Rows.resolveWidths(K.F);
  return Plan;
}

} // namespace xteam::fuse
