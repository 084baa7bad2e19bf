// The host's version of a target region is inlined beside the launch. A large
// local array then overflows the host's stack, though only the device uses it.

#include "kmpc/Outlined.h"
#include "support/Memory.h"
#include "support/Policy.h"
#include "workarounds/Workarounds.h"

namespace xteam::workarounds {

static bool isLarge(const AllocaInst *Local) {
  return bytesOf(*Local) > policy::MaxInlinedHostVariableBytes;
}

void keepLargeFallbacksApart(Module &M) {
  for (Function &F : M)
    if (kmpc::isNamedAfterTarget(F) && any_of(fixedVariables(F), isLarge)) {
      F.removeFnAttr(Attribute::AlwaysInline);
      F.addFnAttr(Attribute::NoInline);
    }
}

} // namespace xteam::workarounds
