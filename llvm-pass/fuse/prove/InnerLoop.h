// With the pragma on the outer of two loops, each thread walks along a row of
// its own, and no two threads' loads coalesce. Could the lanes of a group run
// the inner loop together? All would repeat the code before it, and the first
// would run the code after it, the *tail*.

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
  LoopNest Nest;
  Loop *Outer, *Inner;
  /// The first block after the inner loops that every row runs.
  BasicBlock *Tail;
  bool TailWrites;
  std::unique_ptr<RowWalks> Walks;
  /// The phis of its header, with their steps or their operators.
  SmallVector<std::pair<PHINode *, const SCEV *>> Counters;
  SmallVector<std::pair<PHINode *, Combination>> Reduced;
  /// Only if none is reduced.
  SmallVector<OrderedSum, 2> Ordered;
};

/// The first block after `Inner` that every iteration of `Outer` runs, if any.
BasicBlock *findTail(const Loop &Outer, const Loop &Inner,
                     const DominatorTree &DT);

/// Whether anything but the loop's own code stands in the way.
bool mayRegroupThreads(Function &F, const Facts &Known, Mapping Map);

/// For a kernel that passes that test, with its invariants hoisted. The result
/// refers to `Analyses`.
std::optional<ParallelInnerLoop>
findParallelInnerLoop(Function &F, const Facts &Known, LoopAnalyses &Analyses);

/// `for (; Phi < Bound; Phi += Step)`, as in a grid-stride loop. It writes
/// nothing that others see, so its loads may run any number of iterations
/// ahead.
struct StridingLoop {
  Loop *Serial;
  PHINode *Phi;
  Value *Step, *Bound;
  CmpInst::Predicate GoesOnIf;
};

/// For a kernel with its invariants hoisted.
SmallVector<StridingLoop> findStridingLoops(Function &F, const LoopInfo &LI);

} // namespace xteam::fuse

#endif
