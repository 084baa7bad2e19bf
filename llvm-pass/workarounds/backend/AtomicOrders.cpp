// NVIDIA's backend emits every read-modify-write as relaxed, so a lock that is
// taken by an exchange would not show what its last holder wrote. This puts the
// order into fences.

#include "support/Emit.h"
#include "workarounds/Workarounds.h"

namespace xteam::workarounds {

void fenceOrderedUpdates(Module &M) {
  for (Function &F : M)
    for (AtomicRMWInst *Update : allOf<AtomicRMWInst>(F)) {
      const AtomicOrdering Order = Update->getOrdering();
      const SyncScope::ID Scope = Update->getSyncScopeID();
      if (isReleaseOrStronger(Order))
        IRBuilder<>(Update).CreateFence(Order, Scope);
      if (isAcquireOrStronger(Order))
        IRBuilder<>(Update->getNextNode()).CreateFence(Order, Scope);
    }
}

} // namespace xteam::workarounds
