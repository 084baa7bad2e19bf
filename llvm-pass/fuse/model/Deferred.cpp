#include "fuse/model/Deferred.h"

#include "support/Emit.h"
#include "support/OwnCalls.h"

namespace xteam::fuse {

static constexpr StringLiteral AtomicStem = "xteam.atomic.",
                               AddressName = "xteam.address",
                               CarriedName = "xteam.is.carried";

std::optional<PendingAtomic> PendingAtomic::match(Instruction &I) {
  if (!calleeName(I).starts_with(AtomicStem))
    return std::nullopt;
  return PendingAtomic{cast<CallInst>(&I)};
}

void PendingAtomic::emit(IRBuilderBase &B, const AtomicRMWInst &Model,
                         AtomicRMWInst::BinOp Operator, Value *IsSkipped,
                         Value *Address, Value *Operand) {
  const Type *Number = Operand->getType();
  callPlaceholder(B,
                  AtomicStem + Twine(Number->isIntegerTy() ? 'i' : 'f') +
                      Twine(Number->getScalarSizeInBits()),
                  abi::Effect::Arguments, B.getVoidTy(),
                  {IsSkipped, B.CreateAddrSpaceCast(Address, B.getPtrTy()),
                   Operand, B.getInt32(Operator),
                   B.getInt32(Model.getSyncScopeID())})
      ->copyMetadata(Model);
}

SmallVector<PendingAtomic> findPendingAtomics(Function &F) {
  SmallVector<PendingAtomic> All;
  for (Instruction &I : instructions(F))
    if (const auto Found = PendingAtomic::match(I))
      All.push_back(*Found);
  return All;
}

Value *pendingAddress(IRBuilderBase &B, Value *Pointer) {
  return callPlaceholder(B, AddressName, abi::Effect::None, B.getInt64Ty(),
                         Pointer);
}

void emitPendingAtomics(Function &F) {
  for (CallInst *Address : callsNamed(F, AddressName)) {
    Address->replaceAllUsesWith(IRBuilder<>(Address).CreatePtrToInt(
        Address->getArgOperand(0), Address->getType()));
    Address->eraseFromParent();
  }
  for (const PendingAtomic Pending : findPendingAtomics(F)) {
    const auto Code = [&](unsigned Operand) {
      return cast<ConstantInt>(Pending.Call->getArgOperand(Operand))
          ->getZExtValue();
    };
    IRBuilder<> B(Pending.Call);
    enterIf(B, B.CreateNot(Pending.isSkipped()));
    B.CreateAtomicRMW(static_cast<AtomicRMWInst::BinOp>(Code(3)),
                      Pending.address(), Pending.Call->getArgOperand(2),
                      MaybeAlign(), AtomicOrdering::Monotonic, Code(4))
        ->copyMetadata(*Pending.Call);
    Pending.Call->eraseFromParent();
  }
}

Value *isCarried(IRBuilderBase &B, Argument &Pointer) {
  return callPlaceholder(B, CarriedName, abi::Effect::None, B.getInt1Ty(),
                         B.getInt32(Pointer.getArgNo()));
}

Argument &testedArgument(CallInst &Test) {
  return *Test.getFunction()->getArg(
      cast<ConstantInt>(Test.getArgOperand(0))->getZExtValue());
}

SmallVector<CallInst *> findCarriedTests(Function &F) {
  return callsNamed(F, CarriedName);
}

} // namespace xteam::fuse
