// Loops that take several iterations at once, put in front of a work loop.

#ifndef XTEAM_REDUCE_REWRITE_TILES_H
#define XTEAM_REDUCE_REWRITE_TILES_H

#include "LoopBody.h"
#include "Shares.h"

namespace xteam {

/// At the builder, and if `Allowed`, runs the thread's whole runs of `Width`
/// iterations, `Depths` of them at a time. The depth never changes which
/// iterations a thread takes or their order. Leaves the cursor at the thread's
/// first iteration among the rest.
void emitTiles(llvm::IRBuilderBase &B, const WorkLoop &Work,
               const LoopBody &Body, Share Mine, llvm::Value *Allowed,
               unsigned Width, llvm::ArrayRef<unsigned> Depths);

/// Keeps LLVM from reordering the loop that `Backedge` closes.
void fixOrder(llvm::Instruction &Backedge);

} // namespace xteam

#endif
