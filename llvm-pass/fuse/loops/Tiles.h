// A *tile* is a loop's body, unrolled and jammed: one copy for each of several
// iterations, with their early code at the top. Loops over tiles go in front of
// the loop itself, which does the rest.

#ifndef XTEAM_FUSE_LOOPS_TILES_H
#define XTEAM_FUSE_LOOPS_TILES_H

#include "fuse/loops/LoopBody.h"
#include "fuse/loops/Portions.h"

namespace xteam::fuse {

struct TileShape {
  /// A *run* is this many consecutive iterations, whose accesses are joined.
  unsigned RunLength = 1;
  /// The runs in one tile, for each loop over tiles, the deepest first. Empty
  /// for a loop without tiles.
  SmallVector<unsigned, 3> Depths;
};

/// Whether so many copies of the body stay within `MaxWork`, and compile
/// quickly.
bool fitsTile(const LoopBody &Body, unsigned Copies, unsigned MaxWork);

TileShape chooseTileShape(const LoopNest &Nest, const LoopBody &Body,
                          const Dealer &Deal);

/// At the builder, and if `Allowed`, runs the thread's whole runs. The depth
/// never changes which iterations a thread takes or their order. Leaves the
/// cursor at the thread's first iteration among the rest.
void emitTiles(IRBuilderBase &B, const LoopNest &Nest, const LoopBody &Body,
               Portion Mine, Value *Allowed, const TileShape &Shape);

} // namespace xteam::fuse

#endif
