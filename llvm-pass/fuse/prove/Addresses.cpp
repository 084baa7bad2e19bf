#include "fuse/prove/Addresses.h"

#include "support/Memory.h"

namespace xteam::fuse {

/// Two pointers into one object compare alike wherever it lies.
static bool isComparedWithOther(Value &Object) {
  return any_of(pointersInto(&Object), [&](Value *Pointer) {
    return any_of(Pointer->users(), [&](User *U) {
      return isa<ICmpInst>(U) && any_of(U->operands(), [&](Value *Side) {
               return objectOf(Side) != &Object;
             });
    });
  });
}

std::optional<SmallVector<Access>> plainAccessesOf(Value &Object) {
  auto Accesses =
      Object.getType()->isPointerTy() ? accessesOf(&Object) : std::nullopt;
  if (!Accesses || isComparedWithOther(Object) ||
      any_of(*Accesses, [](const Access &A) {
        return A.User->isAtomic() || A.User->isVolatile();
      }))
    return std::nullopt;
  return Accesses;
}

bool publishesAddress(Function &F, ArrayRef<WeakVH> Variables) {
  const auto IsAddressOfOne = [&](Value *Stored) {
    if (auto *Number = dyn_cast<PtrToIntInst>(Stored))
      Stored = Number->getPointerOperand();
    Value *Object =
        Stored->getType()->isPointerTy() ? objectOf(Stored) : nullptr;
    return Object && is_contained(Variables, Object);
  };
  const MemoryVisibility Memory(F);
  return any_of(instructions(F), [&](Instruction &I) {
    return isa<StoreInst, AtomicRMWInst, AtomicCmpXchgInst>(I) &&
           Memory.writtenBy(I) == Visibility::Public &&
           IsAddressOfOne(
               I.getOperand(isa<StoreInst>(I) ? 0 : I.getNumOperands() - 1));
  });
}

} // namespace xteam::fuse
