// Where all callers pass a function a pointer to the stack, OpenMPOpt has it
// access that memory in the stack's address space. MemCpyOpt may later pass it
// the global memory from which that variable was copied. So these accesses are
// made generic again. If the function is inlined, LLVM finds the space anew.

#include "support/Memory.h"
#include "workarounds/Hooks.h"

void xteam::workarounds::makeStackAccessesGeneric(llvm::Function &F) {
  for (Instruction &I : instructions(F)) {
    if (!isa<LoadInst, StoreInst>(I))
      continue;
    Use &Address = I.getOperandUse(isa<StoreInst>(I));
    auto *Cast = dyn_cast<AddrSpaceCastInst>(Address);
    if (Cast && Cast->getDestAddressSpace() == StackAddressSpace &&
        !isa<AllocaInst>(getUnderlyingObject(Cast)))
      Address.set(Cast->getPointerOperand());
  }
}
