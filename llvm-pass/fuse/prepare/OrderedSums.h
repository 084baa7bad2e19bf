// The lanes of a group load a row together, and still add it up in order.

#ifndef XTEAM_FUSE_PREPARE_ORDEREDSUMS_H
#define XTEAM_FUSE_PREPARE_ORDEREDSUMS_H

#include "fuse/model/LoopNest.h"
#include "fuse/prove/OrderedSums.h"
#include "fuse/prove/RowWalks.h"

namespace xteam::fuse {

/// For all sums of a kernel.
struct Staging {
  /// Of each sum, in a team of PortableTeamSize.
  unsigned TermsPerLane;
  /// Of shared memory.
  uint64_t Bytes;
};

Staging planStaging(ArrayRef<OrderedSum> Sums);

/// A loop over lanes whose only phis are these sums.
struct StagedLoop {
  LoopNest Nest;
  const Loop *Marked;
  SmallVector<OrderedSum, 2> Sums;
  SmallVector<RowStream> Streams;
};

void stageSums(const StagedLoop &Staged, unsigned Terms);

} // namespace xteam::fuse

#endif
