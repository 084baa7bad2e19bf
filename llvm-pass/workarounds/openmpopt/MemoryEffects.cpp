// If a function is known to touch only what its arguments point to, and
// OpenMPOpt finds that they point to globals, it concludes that a call touches
// nothing, and deletes it. This takes that knowledge away before it runs.

#include "workarounds/Hooks.h"
#include "workarounds/Workarounds.h"

namespace xteam::workarounds {

static MemoryEffects widen(MemoryEffects Effects) {
  return Effects | MemoryEffects(Effects.getModRef(IRMemLocation::ArgMem));
}

void widenMemoryEffectsOf(Function &F) {
  if (F.hasFnAttribute(Attribute::Memory))
    F.setMemoryEffects(widen(F.getMemoryEffects()));
  for (CallBase *Call : allOf<CallBase>(F))
    if (!isa<IntrinsicInst>(Call) &&
        Call->getAttributes().hasFnAttr(Attribute::Memory))
      Call->setMemoryEffects(widen(Call->getAttributes().getMemoryEffects()));
}

void widenMemoryEffects(Module &M) {
  for (Function &F : M)
    if (!F.isDeclaration())
      widenMemoryEffectsOf(F);
}

} // namespace xteam::workarounds
