// With the pragma on the outer of two loops, each thread walks along a row of
// its own, and no two threads' loads coalesce. Could the lanes of a group run
// the inner loop together? All would repeat the code before it, and the first
// would run the code after it, the *tail*.

#ifndef XTEAM_FUSE_PROVE_INNERLOOP_H
#define XTEAM_FUSE_PROVE_INNERLOOP_H

#include "fuse/model/Facts.h"
#include "fuse/model/LoopNest.h"
#include "fuse/model/Mapping.h"
#include "fuse/prove/RowWalks.h"
#include "support/Updates.h"

namespace xteam::fuse {

/// An inner loop that tests at its top, and carries only counters and items.
struct ParallelInnerLoop {
  LoopNest Nest;
  Loop *Outer, *Inner;
  /// The first block after the inner loops that every row runs.
  BasicBlock *Tail;
  bool TailWrites;
  std::unique_ptr<RowWalks> Walks;
  /// The phis of its header, with their steps or their operators.
  SmallVector<std::pair<PHINode *, const SCEV *>> Counters;
  SmallVector<std::pair<PHINode *, Combination>> Reduced;
};

/// Whether anything but the loop's own code stands in the way.
bool mayRegroupThreads(Function &F, const Facts &Known, Mapping Map);

/// For a kernel that passes that test, with its invariants hoisted. The result
/// refers to `Analyses`.
std::optional<ParallelInnerLoop>
findParallelInnerLoop(Function &F, const Facts &Known, LoopAnalyses &Analyses);

} // namespace xteam::fuse

#endif
