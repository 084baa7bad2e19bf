// All threads of a group compute the same values in their team's code, so only
// what other threads can see needs a guard:
//
//   sync; if (leads group) store; sync

#include "fuse/prepare/Prepare.h"

#include "fuse/prove/TeamCode.h"
#include "support/Emit.h"

namespace xteam::fuse {

static void guard(Instruction *Write, Mapping Map) {
  // The others may still have to read the old value, and then the new one.
  syncGroupBefore(Write->getNextNode(), Map);
  syncGroupBefore(Write, Map);
  IRBuilder<> B(Write);
  enterIf(B, leadsGroup(B, Map));
  Write->moveBefore(B.GetInsertPoint());
}

void guardTeamEffects(Function &F, const Constructs &Found) {
  const TeamEffects Effects =
      cantFail(findTeamEffects(F, Found), "the proof would have refused");
  for (Instruction *Write : Effects.Writes)
    guard(Write, Found.Map);
  // These stand for the barriers at which the workers would start and stop.
  if (Effects.RegionsWrite)
    for (const Region &R : Found.Regions)
      for (BasicBlock *Edge : {R.Entry, R.Exit})
        syncGroupBefore(&*Edge->getFirstInsertionPt(), Found.Map);
}

} // namespace xteam::fuse
