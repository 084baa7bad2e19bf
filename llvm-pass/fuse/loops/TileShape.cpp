#include "fuse/loops/Tiles.h"

#include "fuse/model/Steps.h"
#include "fuse/prove/Order.h"
#include "support/Policy.h"

namespace xteam::fuse {

using namespace policy;

bool fitsTile(const LoopBody &Body, unsigned Copies, unsigned MaxWork) {
  return Copies * Body.Work <= MaxWork &&
         Copies * Body.CallBulk <= MaxTileCallBulk;
}

static unsigned deepestTile(const LoopBody &Body, unsigned RunLength,
                            Level Among, bool IsStaged) {
  // Shared memory, not registers, bounds the threads of a kernel that stages.
  const unsigned Factor = IsStaged ? 2 : 1;
  unsigned Wanted =
      Among == Level::Lanes ? WantedRowBytesInFlight : WantedBytesInFlight;
  if (IsStaged || (Among == Level::Own && !Body.Streams.empty()))
    Wanted = CacheLineBytes;
  // A thread's own loop cannot join its loads, so it needs more of them.
  const unsigned MaxDepth =
      Among == Level::Own ? 2 * MaxTileDepth : MaxTileDepth;
  unsigned Depth = Body.Early.empty() ? ArithmeticDepth : 1;
  if (Body.EarlyBytes != 0)
    Depth = bit_floor(
        std::clamp(std::min(Wanted / Body.FreshBytes,
                            Factor * MaxBytesInFlight / Body.EarlyBytes) /
                       RunLength,
                   1U, MaxDepth));
  if (Body.Early.size() > MaxEarlyForFullDepth)
    Depth = std::min(Depth, MaxTileDepth / 2);
  while (Depth > 1 && !fitsTile(Body, Depth * RunLength, MaxTileWork))
    Depth /= 2;
  return Depth;
}

TileShape chooseTileShape(const LoopNest &Nest, const LoopBody &Body,
                          const Dealer &Deal) {
  const Facts &Known = Deal.Known;
  if (!isEnabled(Step::Tiles))
    return {};
  if (Nest.level() == Level::Finish)
    return {1, {FinishDepth}};
  if (!Body.CanCopy || !mayInterleave(Nest, Known, Deal.Map))
    return {};

  TileShape Shape{mayTakeRuns(Nest, Known) ? Body.RunLength : 1, {}};
  while (Shape.RunLength > 1 &&
         !fitsTile(Body, Shape.RunLength, 2 * MaxTileWork))
    Shape.RunLength /= 2;

  const unsigned Depth = deepestTile(Body, Shape.RunLength, Nest.level(),
                                     Deal.StagesSums && !Nest.isOuter());
  if (Depth > 1)
    Shape.Depths.push_back(Depth);
  // Short loops and the ends of long ones would wait for each load in turn.
  if (!Nest.isOuter() && Depth > 4 && Body.EarlyBytes != 0)
    Shape.Depths.push_back(4);
  if ((Shape.RunLength == 1 || !Nest.isOuter()) && Depth > 2 &&
      Body.EarlyBytes != 0)
    Shape.Depths.push_back(2);
  // Even one run gains if some of its accesses can be joined.
  const bool JoinsFields = any_of(
      Body.Streams, [](const Stream &S) { return S.Members.size() > 1; });
  if (Shape.RunLength > 1 ||
      (JoinsFields && fitsTile(Body, 1, 2 * MaxTileWork)))
    Shape.Depths.push_back(1);
  return Shape;
}

} // namespace xteam::fuse
