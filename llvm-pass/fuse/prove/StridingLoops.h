// Could the loads of a serial loop run ahead of its iterations?

#ifndef XTEAM_FUSE_PROVE_STRIDINGLOOPS_H
#define XTEAM_FUSE_PROVE_STRIDINGLOOPS_H

#include "LLVM.h"

namespace xteam::fuse {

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
