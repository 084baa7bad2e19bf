// Device code may call a function that was declared `indirect` through its host
// address. Clang 22 lists such functions for libomptarget, but does not look
// the address up. Programs that have none are left alone.

#include "link/Link.h"
#include "link/Reach.h"
#include "repair/Repair.h"

#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace xteam;

void link::translateHostFunctions(Module &M) {
  if (none_of(M.globals(), repair::namesIndirectFunction))
    return;
  for (Function &F : M) {
    if (isInlinedRuntime(F))
      continue;
    for (Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<CallBase>(&I); Call && Call->isIndirectCall()) {
        IRBuilder<> Builder(Call);
        Type *Pointer = Builder.getPtrTy();
        Call->setCalledOperand(Builder.CreateCall(
            M.getOrInsertFunction("__xteam_device_function", Pointer, Pointer),
            Call->getCalledOperand()));
      }
  }
}
