// May a thread wait for another? Lanes of one wave cannot on every GPU.

#ifndef XTEAM_FUSE_PROVE_WAITS_H
#define XTEAM_FUSE_PROVE_WAITS_H

#include "LLVM.h"

namespace xteam::fuse {

/// The atomic and volatile reads, fences and calls in `F` that may be repeated
/// until another thread has done something.
SmallVector<const Instruction *> findWaits(Function &F);

} // namespace xteam::fuse

#endif
