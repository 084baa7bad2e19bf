#include "kmpc/Variables.h"

namespace xteam::kmpc {

std::optional<uint64_t> GlobalisedVariable::constantBytes() const {
  if (const auto *Known = dyn_cast<ConstantInt>(bytes()))
    return Known->getZExtValue();
  return std::nullopt;
}

SmallVector<CallInst *> GlobalisedVariable::releases() const {
  SmallVector<CallInst *> Releases;
  for (User *U : Call->users())
    if (isCall(U, Fn::FreeShared))
      Releases.push_back(cast<CallInst>(U));
  return Releases;
}

void GlobalisedVariable::resize(Value *Bytes) const {
  operand(0).set(Bytes);
  for (CallInst *Release : releases())
    Release->setArgOperand(1, Bytes);
}

GlobalisedVariable GlobalisedVariable::emit(IRBuilderBase &B, uint64_t Bytes) {
  return {{emitCall(B, Fn::AllocShared, B.getPtrTy(), B.getInt64(Bytes))}};
}

void GlobalisedVariable::emitRelease(IRBuilderBase &B) const {
  emitCall(B, Fn::FreeShared, B.getVoidTy(), {Call, bytes()});
}

bool isVariable(const Instruction &I) {
  return isa<AllocaInst>(I) || isCall(&I, Fn::AllocShared);
}

SmallVector<StoreInst *> storesIntoList(const Use &List) {
  const Value *Object = getUnderlyingObject(List);
  Function &F = *cast<Instruction>(List.getUser())->getFunction();
  return filter_to_vector(allOf<StoreInst>(F), [&](StoreInst *Store) {
    return getUnderlyingObject(Store->getPointerOperand()) == Object;
  });
}

AllocaInst *storedLocal(StoreInst &Store) {
  return dyn_cast<AllocaInst>(getUnderlyingObject(Store.getValueOperand()));
}

} // namespace xteam::kmpc
