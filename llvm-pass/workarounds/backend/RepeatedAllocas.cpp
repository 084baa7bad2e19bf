// NVIDIA's backend hoists each stack allocation of constant size to the start
// of its function, so `alloca(1)` in a loop would return one address every
// time. This hides the size from it.

#include "LLVM.h"
#include "workarounds/Workarounds.h"

namespace xteam::workarounds {

/// The builtin asks for bytes that are aligned for any type.
static bool isRepeatedBuiltin(const AllocaInst &Bytes) {
  return Bytes.getAllocatedType()->isIntegerTy(8) && Bytes.getAlign() >= 8 &&
         isa<ConstantInt>(Bytes.getArraySize()) &&
         isPotentiallyReachable(Bytes.getNextNode(), &Bytes);
}

bool keepAllocasInLoops(Module &M) {
  SmallVector<AllocaInst *> Repeated;
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      if (auto *Bytes = dyn_cast<AllocaInst>(&I);
          Bytes && isRepeatedBuiltin(*Bytes))
        Repeated.push_back(Bytes);

  for (AllocaInst *Bytes : Repeated) {
    Value *Size = Bytes->getArraySize();
    BasicBlock &Entry = Bytes->getFunction()->getEntryBlock();
    IRBuilder<> B(&Entry, Entry.begin());
    Value *Slot = B.CreateAlloca(Size->getType());
    B.SetInsertPoint(Bytes);
    B.CreateStore(Size, Slot, /*isVolatile=*/true);
    Bytes->setOperand(0,
                      B.CreateLoad(Size->getType(), Slot, /*isVolatile=*/true));
  }
  return !Repeated.empty();
}

} // namespace xteam::workarounds
