// Gives each team its own copy of the shared variables.

#include "Steps.h"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/ReplaceConstant.h>

namespace xteam::sim {

SharedLayout layOutSharedMemory(Module &M) {
  const DataLayout &Layout = M.getDataLayout();
  SharedLayout Shared;
  uint64_t NextSlot = 1;
  for (GlobalVariable &Variable : M.globals()) {
    if (Variable.getAddressSpace() != SharedSpace)
      continue;
    const std::string Name = demangle(Variable.getName());
    if (Variable.isDeclaration()) {
      Shared[&Variable] = {Name, 0, 0};
      continue;
    }
    if (NextSlot == MaxSharedSlots)
      linkError("the simulator has room for " + Twine(MaxSharedSlots - 1) +
                " shared variables in one program or library");
    Type *Held = Variable.getValueType();
    Shared[&Variable] = {
        Name, NextSlot++,
        alignTo(Layout.getTypeAllocSize(Held).getFixedValue(),
                Layout.getValueOrABITypeAlignment(Variable.getAlign(), Held))};
  }
  return Shared;
}

static Value *sharedAddress(Function &F, const SharedSlot &Slot) {
  IRBuilder<> B(&F.getEntryBlock(), F.getEntryBlock().begin());
  Value *Address = B.CreateLoad(
      B.getPtrTy(),
      registerAddress(B, Slot.Number ? offsetof(Registers, Shared)
                                     : offsetof(Registers, DynamicShared)));
  if (Slot.Number)
    Address = B.CreatePtrAdd(Address,
                             B.getInt64(sharedOffset(Slot.Number, Slot.Bytes)));
  return B.CreateAddrSpaceCast(Address, B.getPtrTy(SharedSpace));
}

void relocateSharedMemory(const SharedLayout &Shared) {
  for (const auto &[Variable, Slot] : Shared) {
    DenseMap<Function *, Value *> Addresses;
    convertUsersOfConstantsToInstructions(Variable);
    Variable->removeDeadConstantUsers();
    for (Use &U : make_early_inc_range(Variable->uses())) {
      auto *User = dyn_cast<Instruction>(U.getUser());
      if (!User)
        linkError("the address of the shared variable " + Slot.Name +
                  " is not a constant");
      Value *&Address = Addresses[User->getFunction()];
      if (!Address)
        Address = sharedAddress(*User->getFunction(), Slot);
      U.set(Address);
    }
    Variable->eraseFromParent();
  }
}

} // namespace xteam::sim
