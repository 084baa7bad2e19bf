// Finds the accesses that walk through memory with the loop's index.

#ifndef XTEAM_FUSE_LOOPS_STREAMS_H
#define XTEAM_FUSE_LOOPS_STREAMS_H

#include "fuse/loops/LoopBody.h"

namespace xteam::fuse {

/// Sets the streams and the run length, given all accesses to public memory.
void findStreams(LoopBody &Body, const llvm::Instruction *Index,
                 llvm::ArrayRef<llvm::Instruction *> PublicAccesses);

/// Whether an iteration loads from several elements of one array.
bool readsNeighbours(const LoopBody &Body, const llvm::Instruction *Index,
                     llvm::ArrayRef<llvm::Instruction *> PublicAccesses);

} // namespace xteam::fuse

#endif
