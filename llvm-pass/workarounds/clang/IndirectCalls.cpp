// Device code may call a function that was declared `indirect` through its host
// address. Clang lists such functions for libomptarget, but does not look the
// address up. Programs that have none are left alone.

#include "kmpc/Offloading.h"
#include "support/OwnCalls.h"
#include "workarounds/Workarounds.h"

void xteam::workarounds::translateHostFunctions(llvm::Module &M) {
  if (none_of(M.globals(), kmpc::namesIndirectFunction))
    return;
  for (Function &F : M) {
    for (CallBase *Call : allOf<CallBase>(F))
      if (Call->isIndirectCall() && !isInlinedRuntime(F)) {
        IRBuilder<> B(Call);
        Call->setCalledOperand(
            callRuntime(B, Runtime::DeviceFunction, Call->getCalledOperand()));
      }
  }
}
