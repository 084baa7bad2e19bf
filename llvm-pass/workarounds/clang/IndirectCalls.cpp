// Device code may call a function that was declared `indirect` through its host
// address. Clang lists such functions for libomptarget, but does not look the
// address up. Programs that have none are left alone.

#include "kmpc/Offloading.h"
#include "support/OwnCalls.h"
#include "workarounds/Workarounds.h"

bool xteam::workarounds::translateHostFunctions(llvm::Module &M) {
  if (none_of(M.globals(), kmpc::namesIndirectFunction))
    return false;
  for (Function &F : M) {
    if (isInlinedRuntime(F))
      continue;
    for (Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<CallBase>(&I); Call && Call->isIndirectCall()) {
        IRBuilder<> B(Call);
        Call->setCalledOperand(
            callRuntime(B, Runtime::DeviceFunction, Call->getCalledOperand()));
      }
  }
  return true;
}
