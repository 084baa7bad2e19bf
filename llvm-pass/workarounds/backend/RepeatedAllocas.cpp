// NVIDIA's backend hoists each stack allocation of constant size to the start
// of its function, so `alloca(1)` in a loop would return one address every
// time. This hides the size from it.

#include "support/Emit.h"
#include "workarounds/Workarounds.h"

namespace xteam::workarounds {

/// The builtin asks for bytes that are aligned for any type.
static bool isRepeatedBuiltin(const AllocaInst &Bytes) {
  return Bytes.getAllocatedType()->isIntegerTy(8) && Bytes.getAlign() >= 8 &&
         isa<ConstantInt>(Bytes.getArraySize()) &&
         isPotentiallyReachable(Bytes.getNextNode(), &Bytes);
}

void keepAllocasInLoops(Module &M) {
  for (Function &F : M)
    for (AllocaInst *Bytes : allOf<AllocaInst>(F)) {
      if (!isRepeatedBuiltin(*Bytes))
        continue;
      Value *Size = Bytes->getArraySize();
      Value *Slot = createStackSlot(F, Size->getType());
      IRBuilder<> B(Bytes);
      B.CreateStore(Size, Slot, /*isVolatile=*/true);
      Bytes->setOperand(
          0, B.CreateLoad(Size->getType(), Slot, /*isVolatile=*/true));
    }
}

} // namespace xteam::workarounds
