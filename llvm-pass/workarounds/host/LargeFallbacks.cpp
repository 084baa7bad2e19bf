// The host's version of a target region is inlined beside the launch. A large
// local array then overflows the host's stack, though only the device uses it.

#include "kmpc/Outlined.h"
#include "support/Memory.h"
#include "support/Policy.h"
#include "workarounds/Workarounds.h"

namespace xteam::workarounds {

static bool isLargeLocal(Instruction &I) {
  auto *Local = dyn_cast<AllocaInst>(&I);
  return Local && Local->isStaticAlloca() &&
         bytesOf(*Local) > policy::MaxInlinedHostVariableBytes;
}

bool keepLargeFallbacksApart(Module &M) {
  bool Changed = false;
  for (Function &F : M)
    if (kmpc::isNamedAfterTarget(F) && any_of(instructions(F), isLargeLocal)) {
      F.removeFnAttr(Attribute::AlwaysInline);
      F.addFnAttr(Attribute::NoInline);
      Changed = true;
    }
  return Changed;
}

} // namespace xteam::workarounds
