#include "fuse/loops/Tiles.h"

#include "fuse/loops/Blocks.h"
#include "fuse/model/Steps.h"
#include "fuse/prove/Order.h"
#include "support/Policy.h"
#include "support/Slopes.h"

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
  Shape.MayBePartial = !Nest.isOuter() && Body.EarlyBytes != 0;
  if (!Shape.MayBePartial && Shape.RunLength == 1 && Depth > 2 &&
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

/// How many accesses stay in a line of the cache from one value of the index to
/// the next. A store that does not costs twice as much as a load.
static unsigned countCoalesced(const Dimension &Along,
                               ArrayRef<Value *> Indices,
                               const LoopBody &Body) {
  unsigned Count = 0;
  for (Instruction *I : Body.PublicAccesses) {
    Value *Address = getLoadStorePointerOperand(I);
    if (!Address || !Along.Index)
      continue;
    const Slope Step = slopeOf(Address, Along.Index, Indices);
    if (Step.isFlat() || Step.isGentle())
      Count += isa<StoreInst>(I) ? 2 : 1;
  }
  return Count;
}

std::optional<BlockShape> chooseBlockShape(ArrayRef<Dimension> Dimensions,
                                           const LoopBody &Body) {
  if (!isEnabled(Step::Blocks) || Dimensions.empty() || !Body.CanCopyOnce ||
      Body.RunLength > 1 || any_of(Dimensions, [&](const Dimension &Each) {
        return Each.Index && !Body.varies(Each.Index);
      }))
    return std::nullopt;
  SmallVector<Value *> Indices;
  for (const Dimension &Each : Dimensions)
    if (Each.Index)
      Indices.push_back(Each.Index);
  const auto Counts = map_to_vector(Dimensions, [&](const Dimension &Each) {
    return countCoalesced(Each, Indices, Body);
  });

  BlockShape Shape;
  append_range(Shape.Order, reverse(seq<unsigned>(Dimensions.size())));
  auto *Best = max_element(Shape.Order, [&](unsigned A, unsigned B) {
    return Counts[A] < Counts[B];
  });
  // A nest whose outermost loop is contiguous has them all in reverse.
  std::reverse(Shape.Order.begin(), std::next(Best));

  if (Body.EarlyBytes != 0)
    Shape.Height =
        bit_floor(std::clamp(std::min(WantedBytesInFlight / Body.FreshBytes,
                                      MaxBlockBytes / Body.EarlyBytes),
                             1U, MaxTileDepth));
  else if (Body.CanCopy && Body.Bytes != 0)
    Shape.Height = ArithmeticDepth;
  while (Shape.Height > 1 && !fitsTile(Body, Shape.Height, MaxTileWork))
    Shape.Height /= 2;
  if (Shape.Height == 1 && !Shape.isInterchanged())
    return std::nullopt;
  return Shape;
}

} // namespace xteam::fuse
