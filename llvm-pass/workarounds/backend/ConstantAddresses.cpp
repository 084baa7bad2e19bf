// Where a pointer is compared with a constant such as `(T *)-1`, or chosen
// instead of one, InferAddressSpaces casts the constant to that pointer's
// address space. The cast loses its upper bits, and on NVIDIA it spoils null
// too. This makes such constants instructions, which that pass leaves alone.

#include "workarounds/Hooks.h"
#include "workarounds/Workarounds.h"
#include "llvm/Support/NVPTXAddrSpace.h"

namespace xteam::workarounds {

static bool mayBeLocalOrShared(const Value &Pointer) {
  SmallVector<const Value *> Objects;
  getUnderlyingObjects(&Pointer, Objects, nullptr, /*MaxLookup=*/0);
  return any_of(Objects, [](const Value *Object) {
    return isa<AllocaInst>(Object) ||
           Object->getType()->getPointerAddressSpace() >
               NVPTXAS::ADDRESS_SPACE_GLOBAL;
  });
}

/// The integer that `Address` is made of, if a cast would change it.
static Value *findFragileInteger(const Use &Address) {
  const auto &User = *cast<Instruction>(Address.getUser());
  const Module &M = *User.getModule();
  if (!isa<Constant>(Address) ||
      Address->getType() != PointerType::getUnqual(M.getContext()))
    return nullptr;
  if (Value *Integer = nullptr;
      match(Address.get(), m_IntToPtr(m_Value(Integer))))
    return Integer;
  if (isa<ConstantPointerNull>(Address) && M.getTargetTriple().isNVPTX() &&
      !isa<ICmpInst>(User) && mayBeLocalOrShared(User))
    return ConstantInt::get(M.getDataLayout().getIntPtrType(M.getContext()), 0);
  return nullptr;
}

void keepConstantAddressesGenericIn(Function &F) {
  // A phi must have one value for each block, however many edges come from it.
  SmallDenseMap<Value *, Instruction *> Replacements;
  for (Instruction &I : instructions(F)) {
    if (!isa<ICmpInst, SelectInst, PHINode>(I))
      continue;
    for (Use &Address : I.operands())
      if (Value *Integer = findFragileInteger(Address)) {
        Instruction *&Cast = Replacements[Integer];
        if (!Cast)
          Cast = new IntToPtrInst(Integer, Address->getType(), "",
                                  F.getEntryBlock().begin());
        Address.set(Cast);
      }
  }
}

void keepConstantAddressesGeneric(Module &M) {
  for_each(M, keepConstantAddressesGenericIn);
}

} // namespace xteam::workarounds
