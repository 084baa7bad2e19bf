// The stack of a kernel into which everything has been inlined.

#ifndef XTEAM_FUSE_MODEL_LIFETIMES_H
#define XTEAM_FUSE_MODEL_LIFETIMES_H

#include "LLVM.h"

namespace xteam::fuse {

/// Only large variables keep their lifetime markers, which let them take turns
/// in one place on the stack. Reduction items do not: the runtime's steps use
/// them at other times than the program did.
void removeNeedlessLifetimes(Function &F);

/// The most bytes of variables that are alive at once.
uint64_t stackBytes(Function &F);

} // namespace xteam::fuse

#endif
