// Which kernels the pass must fuse.

#include "Generator.h"

namespace xteam::fuzz {

bool mustFuse(const Construct &Made) {
  // The pass may refuse a kernel that has any of these.
  for (const Feature Excuse : {
           Feature::RowThreadClauses,
           Feature::TeamVariables,
           Feature::CountsTeams,
           Feature::CountsThreads,
           Feature::NestedParallel,
           Feature::NoTeams,
           Feature::NoTeamsWithCode,
           Feature::NoTeamsSeveralLoops,
           Feature::Block,
           Feature::BlockBesideDistribute,
       })
    if (Made.Features.contains(Excuse))
      return false;
  return Made.MustFuse;
}

} // namespace xteam::fuzz
