// With the pragma on the outer of two loops, each thread walks along a row of
// its own, and no two threads' loads coalesce. Could the lanes of a group run
// each inner loop together? All would repeat the code around those, and the
// first would run the code after the last, the *tail*.

#ifndef XTEAM_FUSE_PROVE_INNERLOOP_H
#define XTEAM_FUSE_PROVE_INNERLOOP_H

#include "fuse/model/Facts.h"
#include "fuse/model/LoopNest.h"
#include "fuse/model/Mapping.h"
#include "fuse/prove/OrderedSums.h"
#include "fuse/prove/RowWalks.h"
#include "support/Updates.h"

namespace xteam::fuse {

/// An inner loop that tests at its top, and carries only counters and items.
struct ParallelInnerLoop {
  Loop *Serial;
  std::unique_ptr<RowWalks> Walks;
  /// The phis of its header, with their steps or their operators.
  SmallVector<std::pair<PHINode *, const SCEV *>> Counters = {};
  SmallVector<std::pair<PHINode *, Combination>> Reduced = {};
  SmallVector<OrderedSum, 2> Ordered = {};
};

/// The body of a worksharing loop, with all its long inner loops.
struct ParallelRow {
  LoopNest Nest;
  Loop *Outer;
  std::vector<ParallelInnerLoop> Loops = {};
  /// The first block after the inner loops that every row runs.
  BasicBlock *Tail = nullptr;
  bool TailWrites = false;
  /// Those to public memory before the tail, but outside the loops.
  SmallVector<StoreInst *> Stores = {};
};

/// Whether `L` ends only by a test at its top, which may run once more or less.
bool testsAtTop(const Loop &L);

/// The first block after `Inner` that every iteration of `Outer` runs, if any.
BasicBlock *findTail(const Loop &Outer, const Loop &Inner,
                     const DominatorTree &DT);

/// Whether anything but the loop's own code stands in the way.
bool mayRegroupThreads(Function &F, const Facts &Known, Mapping Map);

/// For a kernel that passes that test, with its invariants hoisted. The result
/// refers to `Analyses`.
std::optional<ParallelRow> findParallelRow(Function &F, const Facts &Known,
                                           LoopAnalyses &Analyses);

} // namespace xteam::fuse

#endif
