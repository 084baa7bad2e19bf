// How many iterations a thread takes at once.

#ifndef XTEAM_FUSE_LOOPS_TILESHAPE_H
#define XTEAM_FUSE_LOOPS_TILESHAPE_H

#include "fuse/loops/LoopBody.h"
#include "fuse/model/Mapping.h"

namespace xteam::fuse {

struct TileShape {
  /// A *run* is this many consecutive iterations, whose accesses are joined.
  unsigned RunLength = 1;
  /// The runs in one tile, for each loop over tiles, the deepest first. Empty
  /// for a loop without tiles.
  SmallVector<unsigned, 3> Depths;
};

TileShape chooseTileShape(const LoopNest &Nest, const LoopBody &Body,
                          const Facts &Known, Mapping Map);

} // namespace xteam::fuse

#endif
