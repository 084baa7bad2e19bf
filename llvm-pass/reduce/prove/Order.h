// May an iteration rely on an earlier one? That takes state which outlasts an
// iteration, and a schedule or a launch that says who runs what.

#ifndef XTEAM_REDUCE_PROVE_ORDER_H
#define XTEAM_REDUCE_PROVE_ORDER_H

#include "reduce/support/Kernel.h"
#include "reduce/support/Markers.h"

namespace xteam {

/// Whether `Variables` are reduction items whose partial values no code can
/// see, and that are only updated by their operators. It then does not matter
/// which thread makes an update.
bool areOnlyUpdated(const Kernel &K, llvm::ArrayRef<llvm::Value *> Variables);

/// Removes the schedules of a kernel that cannot tell whether it gets them.
void settleSchedules(Kernel &K);

/// Whether a `distribute` loop may follow another or itself, and so read what
/// the same iteration wrote before.
bool runsSeveralLoops(const Kernel &K);

/// For a kernel whose schedules are settled.
Reliance relianceOf(const Kernel &K, const WorkLoop &Work);

/// The blocks of `L` that a branch on a private variable leads to while that
/// still has its initial value, such as the right side of `all && x[i] > 0`.
/// Unless the schedule or the launch is relied on, any iteration may be its
/// thread's first, so the loads there are safe in every iteration.
llvm::SmallPtrSet<const llvm::BasicBlock *, 4>
findBlocksOfFirstIteration(const llvm::Loop &L);

} // namespace xteam

#endif
