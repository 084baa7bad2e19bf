// The lanes of a group load a row together, and still add it up in order.

#ifndef XTEAM_FUSE_PREPARE_ORDEREDSUMS_H
#define XTEAM_FUSE_PREPARE_ORDEREDSUMS_H

#include "fuse/model/LoopNest.h"
#include "fuse/prove/OrderedSums.h"
#include "fuse/prove/RowWalks.h"

namespace xteam::fuse {

/// The shared memory that a team needs for these sums.
uint64_t stagingBytes(ArrayRef<OrderedSum> Sums);

/// `Nest` marks `L`, a loop over lanes that carries `Sums` alone.
void stageSums(const LoopNest &Nest, const Loop &L, ArrayRef<OrderedSum> Sums,
               ArrayRef<RowStream> Streams);

} // namespace xteam::fuse

#endif
