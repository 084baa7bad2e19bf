#include "fuse/prepare/Prepare.h"

#include "fuse/model/Reduction.h"
#include "fuse/model/Steps.h"
#include "support/OwnCalls.h"
#include "support/Simplify.h"
#include "support/Updates.h"

namespace xteam::fuse {

static bool isInMarkedLoop(const Loop &L) {
  for (const Loop *Around = L.getParentLoop(); Around;
       Around = Around->getParentLoop())
    if (any_of(*Around->getHeader(), isMarker))
      return true;
  return false;
}

void exposeUpdates(Function &F) {
  simplify(F);
  // The loops that merge arrays stay, since the proof for bins looks for them.
  if (isEnabled(Step::Unrolling))
    unrollShortLoops(F, isInMarkedLoop);
  for (AllocaInst *Variable : findItems(F))
    flattenConditionalUpdates(*Variable);
  simplify(F);
}

} // namespace xteam::fuse
