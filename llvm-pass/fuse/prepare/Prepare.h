// The steps that bring a recognised kernel into the form that the plans for its
// items and loops are made for. They are listed in their order.

#ifndef XTEAM_FUSE_PREPARE_PREPARE_H
#define XTEAM_FUSE_PREPARE_PREPARE_H

#include "fuse/model/Constructs.h"
#include "fuse/model/Facts.h"

namespace xteam::fuse {

/// Moves the globalised variables to each thread's stack.
Error privatiseVariables(Function &F, const Constructs &Found);

/// Leaves the side effects of a team's code to the first thread of its group.
void guardTeamEffects(Function &F, const Constructs &Found);

/// Replaces the divisions of a loop's index by multiplications. Their divisors
/// must have been hoisted.
void replaceDivisions(Function &F);

/// Simplifies, and leaves each update of an item as one load and one store.
void exposeUpdates(Function &F);

/// Gives teams that wait for each other a schedule under which they can.
void scheduleWaitingTeams(Function &F, const Facts &Known);

/// Removes the schedules of a kernel that cannot tell whether it gets them.
void dropNeedlessSchedules(Function &F, const Facts &Known);

/// Spreads a serial inner loop that walks along a row of memory over the lanes
/// of a group, if it can. Returns the kernel's final mapping.
Mapping spreadInnerLoop(Function &F, const Facts &Known, Mapping Map);

} // namespace xteam::fuse

#endif
