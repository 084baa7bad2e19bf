// Could the program tell if a barrier were missing?

#ifndef XTEAM_FUSE_PROVE_BARRIERS_H
#define XTEAM_FUSE_PROVE_BARRIERS_H

#include "support/Accesses.h"

namespace xteam::fuse {

/// Whether there are accesses of public memory on both sides of `Barrier`, up
/// to the next barriers, and one of them writes. All barriers of the kernel
/// must join the same threads.
bool ordersAccesses(Instruction &Barrier, const MemoryVisibility &Memory);

} // namespace xteam::fuse

#endif
