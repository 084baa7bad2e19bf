// Replaces the reductions of both compilers by the marker of Reduction.h.

#ifndef XTEAM_FUSE_RECOGNISE_REDUCTIONS_H
#define XTEAM_FUSE_RECOGNISE_REDUCTIONS_H

#include "fuse/model/Constructs.h"
#include "llvm/Support/Error.h"

namespace xteam::fuse {

llvm::Error markReductions(llvm::Function &F, Constructs &Found);

/// Flang passes an array item as a descriptor. This makes the data the item.
llvm::Error unwrapDescriptors(llvm::Function &F);

} // namespace xteam::fuse

#endif
