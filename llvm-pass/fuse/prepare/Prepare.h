// The steps that bring a recognised kernel into the form that the plans for its
// items and loops are made for. They are listed in their order.

#ifndef XTEAM_FUSE_PREPARE_PREPARE_H
#define XTEAM_FUSE_PREPARE_PREPARE_H

#include "fuse/model/Constructs.h"
#include "fuse/model/Facts.h"
#include "fuse/model/Kernel.h"
#include "fuse/model/Reduction.h"

namespace xteam::fuse {

/// Moves the globalised variables to each thread's stack, or to shared memory.
Error placeVariables(Function &F, Constructs &Found);

/// Gives the one loop of a kernel without `teams` to the whole grid, if the
/// program cannot tell. That changes the mapping and the facts.
void spreadLoneLoop(const Kernel &K, Constructs &Found, Facts &Known,
                    ZeroedScratch &Scratch);

/// Has the launch apply `num_threads`, if the program counts on it. Returns its
/// value, or else an empty formula.
Expected<abi::Formula> takeTeamSize(const Constructs &Found,
                                    const Facts &Known);

/// Has the hardware answer the program's questions about its thread and team.
void answerQueries(Function &F, const Constructs &Found);

/// Leaves the side effects of a team's code to the first thread of its group.
void guardTeamEffects(Function &F, const Constructs &Found);

/// Notes the loops of each nest, before simplifying hides them.
void markDimensions(Function &F, Mapping Map);

/// Replaces the divisions of a loop's index by multiplications. Their divisors
/// must have been hoisted.
void replaceDivisions(Function &F, Mapping Map);

/// Simplifies, and leaves each update of an item as one load and one store.
void exposeUpdates(Function &F);

/// Makes atomic instructions of the loops that stand for them.
void replaceExchangeLoops(Function &F);

/// Makes reduction items of the addresses that atomics only update. Returns
/// their number.
unsigned deferAtomics(const Kernel &K, const Facts &Known, Mapping Map);

/// Removes the barriers that order no two accesses.
void removeNeedlessBarriers(Function &F);

/// Gives teams that wait for each other a schedule under which they can.
void scheduleWaitingTeams(Function &F, const Facts &Known);

/// Removes the schedules of a kernel that cannot tell whether it gets them.
void dropNeedlessSchedules(Function &F, const Facts &Known);

/// Lets a row have more threads than its clause allows, if it cannot tell.
void dropNeedlessLimits(Function &F, const Facts &Known, Mapping Map);

/// Spreads the serial inner loops that walk along a row of memory over the
/// lanes of a group, if it can. Returns the shared memory that its sums then
/// take.
std::optional<uint64_t> spreadInnerLoops(Function &F, const Facts &Known,
                                         Mapping Map);

/// Lets a launch give each row several teams, if the program cannot tell.
std::optional<RowSplit> splitRows(Function &F, const Facts &Known,
                                  ZeroedScratch &Scratch);

/// Marks the serial loops that stride through memory, so that they get tiles.
void markStridingLoops(Function &F);

} // namespace xteam::fuse

#endif
