// Turns the loop markers into loops over each thread's iterations.

#ifndef XTEAM_FUSE_LOOPS_LOOPS_H
#define XTEAM_FUSE_LOOPS_LOOPS_H

#include "fuse/loops/LoopPlan.h"

namespace xteam::fuse {

/// The kernel's invariants must have been hoisted.
LoopPlan emitLoops(const Dealer &Deal);

} // namespace xteam::fuse

#endif
