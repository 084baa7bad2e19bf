// All threads of a group compute the same values in their team's code, so only
// what other threads can see needs a guard:
//
//   sync; if (leads group) store; sync

#include "fuse/prepare/Prepare.h"

#include "fuse/prove/TeamCode.h"

namespace xteam::fuse {

void guardTeamEffects(Function &F, const Constructs &Found) {
  const TeamEffects Effects =
      cantFail(findTeamEffects(F, Found), "the proof would have refused");
  for (Instruction *Write : Effects.Writes)
    leaveToLeader(Write, Found.Map);
  // These stand for the barriers at which the workers would start and stop.
  if (Effects.RegionsWrite)
    for (const Region &R : Found.Regions)
      for (BasicBlock *Edge : {R.Entry, R.Exit})
        syncGroupBefore(&*Edge->getFirstInsertionPt(), Found.Map);
}

} // namespace xteam::fuse
