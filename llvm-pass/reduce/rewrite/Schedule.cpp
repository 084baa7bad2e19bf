// Turns the loop markers into loops over each thread's share, and chooses the
// tiles that go in front of them.

#include "Rewrite.h"

#include "Rows.h"
#include "Tiles.h"
#include "reduce/prove/Order.h"
#include "reduce/support/Calls.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace xteam {
namespace {

/// Enough loads in flight to cover the memory's latency with half the threads
/// that a compute unit can hold.
constexpr unsigned WantedBytesInFlight = 64;
/// They all take registers, the ones that hit the cache too.
constexpr unsigned MaxBytesInFlight = 160;
constexpr unsigned MaxDepth = 8;
constexpr unsigned MaxInStepForFullDepth = 24;
/// Without loads, a few iterations at once still hide the arithmetic's latency.
constexpr unsigned ArithmeticDepth = 4;
/// Old values of bins may come over the bus.
constexpr unsigned FinishDepth = 4;
constexpr unsigned MaxTileWork = 640;
/// Each copy of a maths function is compiled again. See LoopBody::CallBulk.
constexpr unsigned MaxTileCallBulk = 8;

bool fitsTile(const LoopBody &Body, unsigned Copies, unsigned MaxWork) {
  return Copies * Body.Work <= MaxWork &&
         Copies * Body.CallBulk <= MaxTileCallBulk;
}

SmallVector<unsigned, 3> chooseDepths(const LoopBody &Body, unsigned Width,
                                      Level Sharing) {
  // A row's loads are in flight for only a part of its time.
  const unsigned Wanted =
      WantedBytesInFlight * (Sharing == Level::Lanes ? 3 : 2) / 2;
  unsigned Depth = Body.InStep.empty() ? ArithmeticDepth : 1;
  if (Body.BytesLoadedInStep != 0)
    Depth = bit_floor(
        std::clamp(std::min(Wanted / Body.FreshBytes,
                            MaxBytesInFlight / Body.BytesLoadedInStep) /
                       Width,
                   1U, MaxDepth));
  // Each iteration in step also holds the arithmetic of its address.
  if (Body.InStep.size() > MaxInStepForFullDepth)
    Depth = std::min(Depth, MaxDepth / 2);
  while (Depth > 1 && !fitsTile(Body, Depth * Width, MaxTileWork))
    Depth /= 2;
  SmallVector<unsigned, 3> Depths;
  if (Depth > 1)
    Depths.push_back(Depth);
  // Short loops and the ends of long ones would wait for each load in turn.
  if (Width == 1 && Depth > 2 && Body.BytesLoadedInStep != 0)
    Depths.push_back(2);
  if (Width > 1 || (fitsTile(Body, 1, 2 * MaxTileWork) &&
                    any_of(Body.Streams, [](const Stream &S) {
                      return S.Members.size() > 1;
                    })))
    Depths.push_back(1);
  return Depths;
}

/// Whether some launch may run tiles. They count iterations as the default
/// share does, and move loads and stores past those of earlier iterations.
bool mayHaveTiles(const Kernel &K, const WorkLoop &Work) {
  if (!K.Observer.empty() ||
      (Work.isOuter() && K.Plan.Shape == abi::LoopShape::Rows))
    return false;
  return relianceOf(K, Work) != Reliance::Always ||
         (hasDefaultSchedule(K, Work) && !K.Writes);
}

/// Whether a thread may take several consecutive iterations in place of one.
bool mayWiden(const Kernel &K, const WorkLoop &Work) {
  return Work.isOuter() && !(K.Writes && runsSeveralLoops(K)) &&
         relianceOf(K, Work) != Reliance::Always;
}

/// Whether this launch may run the tiles. They `Speculate` if they load what
/// only a thread's first iteration is sure to.
Value *emitTilesAllowed(const Kernel &K, IRBuilderBase &B, const WorkLoop &Work,
                        const Share &Mine, bool Speculate) {
  Value *Allowed = B.getTrue();
  if (Work.level() == Level::Finish)
    return Allowed;
  auto Unless = [&](Value *Obstacle) {
    Allowed = B.CreateAnd(B.CreateNot(Obstacle), Allowed);
  };
  if (K.Writes || Speculate)
    Unless(B.CreateIsNull(ask(B, "may_interleave", K.argument(abi::Flags))));
  if (relianceOf(K, Work) != Reliance::Always)
    Unless(Mine.IsScheduled);
  else if (Speculate)
    Unless(emitIsLaunchFixed(K, B, Work));
  // A row's loop is left to one thread if its iterations are not independent.
  if (Work.level() == Level::Lanes)
    Unless(B.CreateICmpEQ(Work.threadLimit(), B.getInt32(1)));
  return Allowed;
}

/// Puts tiles in front of the loop where they are allowed and help.
void addTiles(Kernel &K, const WorkLoop &Work, const Share &Mine) {
  const DominatorTree DT(K.F);
  const LoopInfo LI(DT);
  Loop *L = Work.loop(LI);
  if (!L || !L->getLoopPreheader() || !L->getLoopLatch())
    return;
  SmallPtrSet<const BasicBlock *, 4> SafeBlocks;
  if (!K.Writes)
    SafeBlocks = findBlocksOfFirstIteration(*L);
  // The tiles reach what the loop carries through the stack.
  for (PHINode &Carried : make_early_inc_range(L->getHeader()->phis()))
    DemotePHIToStack(&Carried);
  const LoopBody Body = analyseBody(Work, *L, DT, MemoryReach(K.F), SafeBlocks);

  unsigned Width = mayWiden(K, Work) ? Body.Width : 1;
  while (Width > 1 && !fitsTile(Body, Width, 2 * MaxTileWork))
    Width /= 2;
  SmallVector<unsigned, 3> Depths;
  if (Work.level() == Level::Finish)
    Depths = {FinishDepth};
  else if (Body.CanInterleave && mayHaveTiles(K, Work))
    Depths = chooseDepths(Body, Width, Work.level());
  fixOrder(*L->getLoopLatch()->getTerminator());

  K.BodyRegisters = std::max(K.BodyRegisters, Body.Registers);
  if (Work.isOuter()) {
    K.Plan.BytesPerIteration += Body.Bytes;
    K.Plan.WorkPerIteration += Body.Work;
    K.Plan.GroupWidth = Depths.empty() ? 1 : Width;
    K.Plan.HasInnerLoop |=
        K.Plan.Shape != abi::LoopShape::Rows && !L->isInnermost();
  }
  if (Depths.empty())
    return;
  K.BytesInFlight = std::max(K.BytesInFlight,
                             Depths.front() * Width * Body.BytesLoadedInStep);
  IRBuilder<> B(L->getLoopPreheader()->getTerminator());
  emitTiles(B, Work, Body, Mine,
            emitTilesAllowed(K, B, Work, Mine, !SafeBlocks.empty()), Width,
            Depths);
}

void removeMarkers(const WorkLoop &Work, const Share &Mine, Value *RowShare) {
  IRBuilder<> B(Work.Next);
  Value *Index = Mine.advance(B);
  if (RowShare)
    Index =
        B.CreateSelect(Mine.IsScheduled, Index, emitRow(B, Index, RowShare));
  Work.Next->replaceAllUsesWith(
      B.CreateZExtOrTrunc(Index, Work.Next->getType()));
  Work.More->replaceAllUsesWith(B.CreateICmpULT(Index, Mine.End));
  for (CallInst *Marker : {Work.More, Work.Next, Work.Begin})
    Marker->eraseFromParent();
}

} // namespace

void scheduleLoops(Kernel &K) {
  const SmallVector<WorkLoop> Loops = findLoops(K.F);
  const bool HasRows = K.Plan.Shape == abi::LoopShape::Rows;
  const RowGroups Rows = HasRows ? chooseRowGroups(K, Loops) : RowGroups{};

  K.Plan.GroupWidth = 1;
  const SmallVector<Share> Shares = emitShares(K, Loops);
  // Outer loops first, while their bodies are still small.
  for (bool Outer : {true, false})
    for (auto [Work, Mine] : zip(Loops, Shares))
      if (Work.isOuter() == Outer)
        addTiles(K, Work, Mine);
  for (auto [Work, Mine] : zip(Loops, Shares))
    removeMarkers(Work, Mine, Work.isOuter() ? Rows.ShareLog2 : nullptr);
  if (HasRows)
    resolveGroupWidth(K, Rows);
}

} // namespace xteam
