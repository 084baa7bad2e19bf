// All threads of an SPMD kernel run the code around its parallel region, so
// each has its own copy of the variables that they should share there: those
// that `teams` or `target` makes private.

#include "kmpc/Kernel.h"
#include "kmpc/Outlined.h"
#include "kmpc/Parallel.h"
#include "kmpc/Variables.h"
#include "workarounds/Workarounds.h"
#include "workarounds/clang/Sharing.h"

namespace xteam::workarounds {

/// Whether `F` runs outside any parallel region of an SPMD kernel.
static bool isSpmdTeamCode(Function &F) {
  if (kmpc::hasCall(F, Fn::TargetInit)) {
    const auto Environment = kmpc::KernelEnvironment::around(F);
    return Environment && Environment->mode() == abi::SpmdMode;
  }
  return kmpc::isClangDeviceRegion(F) && F.hasOneUse() &&
         calleeOf(F.user_back()) == &F &&
         isSpmdTeamCode(*cast<CallInst>(F.user_back())->getFunction());
}

bool shareTeamVariables(Module &M) {
  bool Changed = false;
  for (const kmpc::ParallelCall Open : kmpc::ParallelCall::in(M)) {
    if (!Open.region() || !kmpc::isClangDeviceRegion(*Open.region()) ||
        !isSpmdTeamCode(*Open->getFunction()))
      continue;
    SmallVector<Use *> Addresses;
    for (StoreInst *Capture : kmpc::storesIntoList(Open.captures()))
      if (kmpc::storedLocal(*Capture))
        Addresses.push_back(&Capture->getOperandUse(0));
    shareDuring(*Open.Call, Addresses);
    Changed |= !Addresses.empty();
  }
  return Changed;
}

} // namespace xteam::workarounds
