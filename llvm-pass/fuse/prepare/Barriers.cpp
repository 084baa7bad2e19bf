// Each region starts and ends with a barrier, and each store of a team's code
// has one on both sides. Most of them have nothing to order.

#include "fuse/prepare/Prepare.h"

#include "fuse/prove/Barriers.h"
#include "support/OwnCalls.h"

namespace xteam::fuse {

void removeNeedlessBarriers(Function &F) {
  const MemoryVisibility Memory(F);
  for (CallInst *Barrier : callsTo(F, Runtime::GroupSync))
    if (!ordersAccesses(*Barrier, Memory))
      Barrier->eraseFromParent();
}

} // namespace xteam::fuse
