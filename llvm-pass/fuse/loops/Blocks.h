// A *block* is a tile of a loop nest. Its *columns* are the loop that moves
// through memory in the smallest steps, and neighbouring threads take
// neighbouring columns. Its *rows* are another loop. A stencil then finds most
// of an iteration's neighbours in the thread's own registers.

#ifndef XTEAM_FUSE_LOOPS_BLOCKS_H
#define XTEAM_FUSE_LOOPS_BLOCKS_H

#include "fuse/loops/Affine.h"
#include "fuse/loops/Portions.h"

namespace xteam::fuse {

struct BlockSize {
  unsigned Columns = 1, Rows = 1;

  unsigned iterations() const { return Columns * Rows; }
};

struct BlockPlan {
  ArrayRef<Dimension> Dimensions;
  AffineAccesses Accesses;
  /// The nest's loops, by how fast they change from thread to thread.
  SmallVector<unsigned, 3> Order = {};
  unsigned OfRows = 0;

  /// Of one column; and of several, for nests whose rows start alike.
  BlockSize Narrow = {};
  std::optional<BlockSize> Wide = std::nullopt;
  /// The accesses that a wide block makes as vectors. It starts in a column
  /// where the first is aligned within its array.
  SmallVector<Instruction *> Vectors = {};
  /// What the larger block loads.
  unsigned LoadedBytes = 0;

  unsigned ofColumns() const { return Order.front(); }
  bool isInterchanged() const { return ofColumns() != Order.size() - 1; }
  /// Where the iteration at this place in a block accesses, from the first.
  Polynomial offsetAt(const AffineAddress &Address, unsigned Column,
                      unsigned Row) const {
    return Address.Base + Address.Strides[ofColumns()] * Polynomial(Column) +
           Address.Strides[OfRows] * Polynomial(Row);
  }
};

/// Nothing if the loop is no nest, or runs along memory as if it were none.
std::optional<BlockPlan> planBlocks(ArrayRef<Dimension> Dimensions,
                                    const LoopBody &Body, const Facts &Known);

/// At the builder, if `Allowed` and the nest suits them, runs all of the
/// thread's iterations, and leaves its cursor at the end.
void emitBlocks(IRBuilderBase &B, const LoopNest &Nest, const LoopBody &Body,
                const Portion &Mine, Value *Allowed, const BlockPlan &Plan);

/// Runs the early code of the block whose copies, row by row, `Copier` holds.
/// `Origin` has the indices of the first.
void emitTopOfBlock(IRBuilderBase &B, BodyCopier &Copier, const LoopBody &Body,
                    const BlockPlan &Plan, BlockSize Size,
                    ArrayRef<Value *> Origin, bool IsAligned);

/// Identifies an element that a block accesses.
struct Element {
  unsigned Object;
  SmallVector<Polynomial, 3> Strides;
  Polynomial Offset;
  Type *Accessed;

  bool operator<(const Element &Other) const {
    return std::tie(Object, Offset, Strides, Accessed) <
           std::tie(Other.Object, Other.Offset, Other.Strides, Other.Accessed);
  }
};

/// For an affine access, in the copy of this number.
Element elementAt(const BlockPlan &Plan, BlockSize Size, Instruction *Access,
                  unsigned Copy);

} // namespace xteam::fuse

#endif
