// Checks for faults that stop a GPU but that a CPU would run through.

#include "Steps.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>

namespace xteam::sim {

static void checkAlignment(Instruction &Access) {
  const DataLayout &Layout = Access.getDataLayout();
  Value *Address = getLoadStorePointerOperand(&Access);
  Type *Accessed = getLoadStoreType(&Access);
  // Scalars are left out for speed: the compiler does not move them.
  if (!Accessed->isVectorTy() && Layout.getTypeStoreSize(Accessed) <= 8)
    return;
  if (isa<AllocaInst>(getUnderlyingObject(Address)))
    return;
  // No access of a GPU is wider, and mapped memory here is aligned no further.
  const Align Needed = std::min(getLoadStoreAlignment(&Access), Align(16));
  IRBuilder<> B(&Access);
  callEngine(B, "check_alignment", B.getVoidTy(),
             {Address, B.getInt64(Needed.value())});
}

/// On a GPU, an address on one thread's stack means another thread's own.
static void checkReach(Instruction &Access) {
  for (Value *Address : Access.operands()) {
    if (Address->getType() != PointerType::getUnqual(Access.getContext()) ||
        (isa<StoreInst>(Access) && Address == Access.getOperand(0)))
      continue;
    const Value *Object = getUnderlyingObject(Address);
    if (isa<AllocaInst, Constant>(Object) ||
        (isa<Argument>(Object) && Access.getFunction()->hasKernelCallingConv()))
      continue;
    IRBuilder<> B(&Access);
    callEngine(B, "check_reach", B.getVoidTy(), Address);
  }
}

static void callBefore(Instruction &I, StringRef Check) {
  IRBuilder<> B(&I);
  callEngine(B, Check, B.getVoidTy());
}

static bool mayRecurse(Function &F) {
  return !F.doesNotRecurse() && any_of(instructions(F), [](Instruction &I) {
    auto *Call = dyn_cast<CallInst>(&I);
    return Call && !(Call->getCalledFunction() &&
                     Call->getCalledFunction()->isDeclaration());
  });
}

void addChecks(Module &M) {
  for (Instruction *I : instructionsOf(M)) {
    if (isa<LoadInst, StoreInst, AtomicRMWInst, MemIntrinsic>(I))
      checkReach(*I);
    if (isa<LoadInst, StoreInst>(I))
      checkAlignment(*I);
    else if (isa<UnreachableInst>(I))
      callBefore(*I, "unreachable");
    else if (isa<AllocaInst>(I) && !cast<AllocaInst>(I)->isStaticAlloca())
      callBefore(*I->getNextNode(), "check_stack");
  }
  // The engine sizes stacks for everything else.
  for (Function &F : M)
    if (mayRecurse(F))
      callBefore(*bodyStart(F), "check_stack");
}

} // namespace xteam::sim
