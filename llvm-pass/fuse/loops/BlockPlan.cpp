// Chooses the order of a nest's loops, and the size of its blocks.

#include "fuse/loops/Blocks.h"

#include "fuse/loops/Tiles.h"
#include "fuse/loops/Vectors.h"
#include "fuse/model/Steps.h"
#include "support/Policy.h"
#include "support/Slopes.h"

#include <set>

namespace xteam::fuse {
namespace {

/// How many accesses stay in a line of the cache from one value of the index to
/// the next. A store that does not costs twice as much as a load.
unsigned countCoalesced(const Dimension &Along, ArrayRef<Value *> Indices,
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

void chooseOrder(BlockPlan &Plan, const LoopBody &Body) {
  SmallVector<Value *> Indices;
  for (const Dimension &Each : Plan.Dimensions)
    if (Each.Index)
      Indices.push_back(Each.Index);
  const auto Counts =
      map_to_vector(Plan.Dimensions, [&](const Dimension &Each) {
        return countCoalesced(Each, Indices, Body);
      });
  append_range(Plan.Order, reverse(seq<unsigned>(Counts.size())));
  auto *Best = max_element(Plan.Order, [&](unsigned A, unsigned B) {
    return Counts[A] < Counts[B];
  });
  // A nest whose outermost loop is contiguous has them all in reverse.
  std::reverse(Plan.Order.begin(), std::next(Best));
  // A team spans several lines of a plane, and finds those in its cache.
  Plan.OfRows =
      Plan.Order[Plan.Order.size() > 2 && Body.ReadsNeighbours ? 2 : 1];
}

unsigned accessedBytes(const Instruction *Access) {
  return Access->getDataLayout().getTypeStoreSize(getLoadStoreType(Access));
}

unsigned loadedBytes(const BlockPlan &Plan, const LoopBody &Body,
                     BlockSize Size) {
  std::set<Element> Loaded;
  unsigned Bytes = 0;
  for (Instruction *I : make_filter_range(Body.Early, IsaPred<LoadInst>))
    for (const unsigned Copy : seq(Size.iterations()))
      if (!Plan.Accesses.of(I) ||
          Loaded.insert(elementAt(Plan, Size, I, Copy)).second)
        Bytes += accessedBytes(I);
  return Bytes;
}

/// Nothing if even one row is too much.
std::optional<BlockSize> chooseRows(const BlockPlan &Plan, const LoopBody &Body,
                                    unsigned Columns) {
  for (BlockSize Size{Columns, Body.EarlyBytes != 0 ? policy::MaxTileDepth
                                                    : policy::ArithmeticDepth};
       Size.Rows != 0; Size.Rows /= 2)
    if (Size.iterations() <= policy::MaxBlockIterations &&
        fitsTile(Body, Size.iterations(), policy::MaxTileWork) &&
        (Size.Rows == 1 ||
         Size.iterations() * Body.FreshBytes <= policy::WantedBytesInFlight) &&
        loadedBytes(Plan, Body, Size) <= policy::MaxBytesInFlight)
      return Size;
  return std::nullopt;
}

/// Returns the columns that fill a vector, if every access is in a vector, next
/// to one, or the same for all columns. Any other would lose its coalescing.
unsigned findVectors(BlockPlan &Plan, const LoopBody &Body) {
  SmallVector<Instruction *> Walking;
  unsigned Widest = 0;
  for (Instruction *I : Body.PublicAccesses) {
    const AffineAddress *Address = Plan.Accesses.of(I);
    if (!Address)
      return 1;
    const Polynomial &Stride = Address->Strides[Plan.ofColumns()];
    if (Stride == Polynomial() && isa<LoadInst>(I))
      continue;
    if (Stride != Polynomial(accessedBytes(I)) ||
        !isVectorElement(getLoadStoreType(I)))
      return 1;
    Walking.push_back(I);
    Widest = std::max(Widest, accessedBytes(I));
  }
  if (Walking.empty())
    return 1;
  const int64_t Columns = policy::VectorBytes / Widest;
  const auto Position = [&](Instruction *I) {
    return Plan.Accesses.of(I)->Base.constantPart() / int64_t{accessedBytes(I)};
  };
  // A block loads the rows above and below each of its own too.
  const auto AreNear = [&](Instruction *A, Instruction *B) {
    const AffineAddress &First = *Plan.Accesses.of(A),
                        &Second = *Plan.Accesses.of(B);
    return First.Object == Second.Object && any_of(seq(3U), [&](unsigned Row) {
             const Polynomial Distance =
                 Plan.offsetAt(First, 0, 1) +
                 Plan.offsetAt(Second, 0, Row) * Polynomial(-1);
             return Distance.unknownPart() == Polynomial() &&
                    std::abs(Distance.constantPart()) <= policy::VectorBytes;
           });
  };
  // A store is in a stencil's centre, and so are the rows above and below it.
  sort(Walking, [&](Instruction *A, Instruction *B) {
    return std::pair(isa<LoadInst>(A), find(Body.PublicAccesses, A)) <
           std::pair(isa<LoadInst>(B), find(Body.PublicAccesses, B));
  });
  for (Instruction *First : Walking) {
    Plan.Vectors = {First};
    for (Instruction *I : Walking)
      if (I != First && (Position(I) - Position(First)) % Columns == 0)
        Plan.Vectors.push_back(I);
    if (all_of(Walking, [&](Instruction *I) {
          return any_of(Plan.Vectors, [&](Instruction *Vector) {
            return I == Vector || (isa<LoadInst>(I) && isa<LoadInst>(Vector) &&
                                   AreNear(I, Vector));
          });
        }))
      return Columns;
  }
  return 1;
}

} // namespace

Element elementAt(const BlockPlan &Plan, BlockSize Size, Instruction *Access,
                  unsigned Copy) {
  const AffineAddress &Address = *Plan.Accesses.of(Access);
  return {Address.Object, Address.Strides,
          Plan.offsetAt(Address, Copy % Size.Columns, Copy / Size.Columns),
          getLoadStoreType(Access)};
}

std::optional<BlockPlan> planBlocks(ArrayRef<Dimension> Dimensions,
                                    const LoopBody &Body, const Facts &Known) {
  if (!isEnabled(Step::Blocks) || Dimensions.empty() || !Body.CanCopyOnce ||
      Body.RunLength > 1 || any_of(Dimensions, [&](const Dimension &Each) {
        return Each.Index && !Body.varies(Each.Index);
      }))
    return std::nullopt;
  BlockPlan Plan{Dimensions, AffineAccesses(Dimensions, Body)};
  chooseOrder(Plan, Body);
  if (!Body.CanCopy)
    return Plan.isInterchanged() ? std::optional(Plan) : std::nullopt;

  Plan.Narrow = chooseRows(Plan, Body, 1).value_or(BlockSize());
  // The edges come after the wide blocks, so the last iteration may not be the
  // last of its thread, as `lastprivate` needs it to be.
  if (isEnabled(Step::WideAccesses) && !Known.HasPrivateState)
    if (const unsigned Columns = findVectors(Plan, Body); Columns > 1)
      Plan.Wide = chooseRows(Plan, Body, Columns);
  Plan.LoadedBytes = loadedBytes(Plan, Body, Plan.Wide.value_or(Plan.Narrow));
  return Plan;
}

} // namespace xteam::fuse
