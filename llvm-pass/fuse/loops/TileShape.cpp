#include "fuse/loops/Tiles.h"

#include "fuse/model/Steps.h"
#include "fuse/prove/Order.h"
#include "support/Policy.h"

namespace xteam::fuse {

using namespace policy;

static bool fitsTile(const LoopBody &Body, unsigned Copies, unsigned MaxWork) {
  return Copies * Body.Work <= MaxWork &&
         Copies * Body.CallBulk <= MaxTileCallBulk;
}

static unsigned deepestTile(const LoopBody &Body, unsigned RunLength,
                            Level Among) {
  const unsigned Wanted =
      Among == Level::Lanes ? WantedRowBytesInFlight : WantedBytesInFlight;
  unsigned Depth = Body.Early.empty() ? ArithmeticDepth : 1;
  if (Body.EarlyBytes != 0)
    Depth = bit_floor(std::clamp(
        std::min(Wanted / Body.FreshBytes, MaxBytesInFlight / Body.EarlyBytes) /
            RunLength,
        1U, MaxTileDepth));
  if (Body.Early.size() > MaxEarlyForFullDepth)
    Depth = std::min(Depth, MaxTileDepth / 2);
  while (Depth > 1 && !fitsTile(Body, Depth * RunLength, MaxTileWork))
    Depth /= 2;
  return Depth;
}

TileShape chooseTileShape(const LoopNest &Nest, const LoopBody &Body,
                          const Facts &Known, Mapping Map) {
  if (!isEnabled(Step::Tiles))
    return {};
  if (Nest.level() == Level::Finish)
    return {1, {FinishDepth}};
  if (!Body.CanCopy || !mayInterleave(Nest, Known, Map))
    return {};

  TileShape Shape{mayTakeRuns(Nest, Known) ? Body.RunLength : 1, {}};
  while (Shape.RunLength > 1 &&
         !fitsTile(Body, Shape.RunLength, 2 * MaxTileWork))
    Shape.RunLength /= 2;

  const unsigned Depth = deepestTile(Body, Shape.RunLength, Nest.level());
  if (Depth > 1)
    Shape.Depths.push_back(Depth);
  // Short loops and the ends of long ones would wait for each load in turn.
  if (Shape.RunLength == 1 && Depth > 2 && Body.EarlyBytes != 0)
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
