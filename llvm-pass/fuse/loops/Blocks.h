// A *block* is a tile of a loop nest. Neighbouring threads take neighbouring
// values of the index that moves through memory in the smallest steps, and each
// takes several consecutive values of another. A stencil then finds most of an
// iteration's neighbours in the thread's own registers.

#ifndef XTEAM_FUSE_LOOPS_BLOCKS_H
#define XTEAM_FUSE_LOOPS_BLOCKS_H

#include "fuse/loops/LoopBody.h"
#include "fuse/loops/Portions.h"

namespace xteam::fuse {

struct BlockShape {
  /// The nest's loops, by how fast they change from thread to thread. A block
  /// spans `Height` iterations of the second.
  SmallVector<unsigned, 3> Order;
  unsigned Height = 1;

  bool isInterchanged() const { return Order.front() != Order.size() - 1; }
};

/// Nothing if the loop's own order, with tiles, is as good.
std::optional<BlockShape> chooseBlockShape(ArrayRef<Dimension> Dimensions,
                                           const LoopBody &Body);

/// At the builder, if `Allowed` and the nest is large enough, runs all of the
/// thread's iterations, and leaves its cursor at the end.
void emitBlocks(IRBuilderBase &B, const LoopNest &Nest,
                ArrayRef<Dimension> Dimensions, const LoopBody &Body,
                const Portion &Mine, Value *Allowed, const BlockShape &Shape);

} // namespace xteam::fuse

#endif
