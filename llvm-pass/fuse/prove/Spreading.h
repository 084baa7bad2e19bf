// Could several teams share a loop that the program gives to one? Each would
// repeat the code before it at a time of its own, and the last to finish would
// run the code after it.

#ifndef XTEAM_FUSE_PROVE_SPREADING_H
#define XTEAM_FUSE_PROVE_SPREADING_H

#include "fuse/model/Constructs.h"
#include "fuse/model/Facts.h"
#include "fuse/model/LoopNest.h"
#include "fuse/model/Reduction.h"

namespace xteam::fuse {

/// The loop of the one region of a kernel without `teams`.
struct LoneLoop {
  LoopNest Nest;
  std::optional<Reduction> Reduces;
  /// The code after the region has effects.
  bool HasTail = false;
};

std::optional<LoneLoop> findLoneLoop(Function &F, const Constructs &Found,
                                     const Facts &Known);

/// The one loop of a row.
struct SplitRow {
  LoopNest Rows, Nest;
  std::optional<Reduction> Reduces;
  /// The first block after the loop that every row runs, and the last.
  BasicBlock *Tail, *Latch;
};

/// For simplified code with its invariants hoisted.
std::optional<SplitRow> findSplitRow(Function &F, const Facts &Known);

} // namespace xteam::fuse

#endif
