// Can the program tell how many teams or threads it has, without asking? An
// implementation may leave any of them without iterations, so only code outside
// the loops shows that they exist.

#ifndef XTEAM_FUSE_PROVE_COUNTS_H
#define XTEAM_FUSE_PROVE_COUNTS_H

#include "fuse/model/Constructs.h"
#include "fuse/model/Facts.h"

namespace xteam::fuse {

/// Sets CountsTeams, CountsThreads and RegionRunsSeveralLoops.
void findCounts(Function &F, const Constructs &Found, Facts &Known);

/// For a kernel whose needless schedules have been dropped.
abi::TeamCount proveCounting(Function &F, const Facts &Known);

} // namespace xteam::fuse

#endif
