// Gives markers to a loop that the program wrote without a directive.

#ifndef XTEAM_FUSE_PREPARE_SERIALLOOPS_H
#define XTEAM_FUSE_PREPARE_SERIALLOOPS_H

#include "fuse/model/LoopNest.h"
#include "support/LoopAnalyses.h"
#include "llvm/Transforms/Utils/ValueMapper.h"

namespace xteam::fuse {

/// A phi of the loop's header that takes equal steps.
struct Counter {
  PHINode *Phi;
  Value *Step;

  /// Its value after so many iterations from `Start`.
  Value *emitAfter(IRBuilderBase &B, Value *Start, Value *Trips) const;
};

/// For a loop that tests at its top. The counters become functions of the
/// markers' index. `ThreadLimit` may be null.
LoopNest markSerialLoop(const Loop &L, Level Among, Value *Trips,
                        Value *ThreadLimit, ArrayRef<Counter> Counters);

/// Puts a copy of `L` in front of it, and has `L` go on where `Trips`
/// iterations of the copy leave off. The caller must make the copy run that
/// many.
Loop &copyInFront(Loop &L, Value *Trips, ArrayRef<Counter> Counters,
                  ValueToValueMapTy &Copies, LoopAnalyses &Analyses);

SmallVector<Counter> copiesOf(ArrayRef<Counter> Counters,
                              ValueToValueMapTy &Copies);

} // namespace xteam::fuse

#endif
