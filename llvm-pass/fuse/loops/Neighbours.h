// The iterations of a block load many of the same elements. No iteration writes
// what another reads, so each is loaded once, whatever is stored in between.

#ifndef XTEAM_FUSE_LOOPS_NEIGHBOURS_H
#define XTEAM_FUSE_LOOPS_NEIGHBOURS_H

#include "LLVM.h"

namespace xteam::fuse {

/// Takes loads that always run, in their order, each with its iteration.
void mergeNeighbours(ArrayRef<std::pair<LoadInst *, size_t>> Loads);

} // namespace xteam::fuse

#endif
