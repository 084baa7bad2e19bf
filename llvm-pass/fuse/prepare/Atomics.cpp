// Atomic updates of one address become one more item of the reduction across
// teams. Whether a launch can see that is known only when it runs:
//
//   if (deferred) total op= x; else atomic *address op= x
//   ...
//   if (has result && total != identity)
//     if (carried) *address op= total; else atomic *address op= total

#include "fuse/prepare/Prepare.h"

#include "fuse/model/Deferred.h"
#include "fuse/model/LoopNest.h"
#include "fuse/prove/Atomics.h"
#include "support/Emit.h"
#include "support/OwnCalls.h"
#include "support/PlanAttribute.h"
#include "llvm/Transforms/Utils/LowerAtomic.h"

namespace xteam::fuse {
namespace {

Constant *neutralFor(const AtomicTotal &Total) {
  Type *Number = Total.type();
  const unsigned Bits = Number->getScalarSizeInBits();
  switch (Total.Operator) {
  case AtomicRMWInst::And:
  case AtomicRMWInst::UMin:
    return Constant::getAllOnesValue(Number);
  case AtomicRMWInst::Min:
    return ConstantInt::get(Number, APInt::getSignedMaxValue(Bits));
  case AtomicRMWInst::Max:
    return ConstantInt::get(Number, APInt::getSignedMinValue(Bits));
  case AtomicRMWInst::FAdd:
    return ConstantFP::getNegativeZero(Number);
  case AtomicRMWInst::FMin:
  case AtomicRMWInst::FMax:
    return ConstantFP::getQNaN(Number);
  default:
    return Constant::getNullValue(Number);
  }
}

void updateInMemory(IRBuilderBase &B, const AtomicTotal &Total, Value *Address,
                    Value *Operand) {
  B.CreateStore(buildAtomicRMWValue(Total.Operator, B,
                                    B.CreateLoad(Total.type(), Address),
                                    Operand),
                Address);
}

Value *addressOf(IRBuilderBase &B, const AtomicTotal &Total,
                 int64_t Further = 0) {
  return offsetBy(B, B.CreateAddrSpaceCast(Total.Object, B.getPtrTy()),
                  Total.Offset + Further);
}

Value *emitIsCarried(IRBuilderBase &B, const AtomicTotal &Total) {
  return Total.OwnsObject ? isCarried(B, *cast<Argument>(Total.Object))
                          : B.getFalse();
}

/// Whether this launch keeps what IsUnseen takes for granted, but for the
/// limits of its loops.
Value *emitIsUnseen(IRBuilderBase &B, const Kernel &K, const AtomicTotal &Total,
                    ArrayRef<AtomicTotal> All) {
  if (!Total.IsUnseen)
    return B.getFalse();
  Value *Unseen = B.CreateIsNotNull(
      callRuntime(B, Runtime::MayInterleave, K.argument(abi::Flags)));
  const auto Precedes = [&](const AtomicTotal &Low, const AtomicTotal &High) {
    Value *End = addressOf(B, Low, Low.type()->getScalarSizeInBits() / 8);
    End = pendingAddress(B, End);
    return B.CreateICmpULE(End, pendingAddress(B, addressOf(B, High)));
  };
  for (const AtomicTotal &Other : All)
    if (!Total.commutesWith(Other)) {
      Value *IsBelow = Precedes(Total, Other);
      Unseen = B.CreateAnd(Unseen, B.CreateOr(IsBelow, Precedes(Other, Total)));
    }
  return Unseen;
}

/// Returns the thread's copy of the total.
AllocaInst *gather(const Kernel &K, const AtomicTotal &Total,
                   ArrayRef<AtomicTotal> All) {
  AllocaInst *Slot = createStackSlot(K.F, Total.type());
  IRBuilder<> B(startOf(K.F));
  B.CreateStore(neutralFor(Total), Slot);
  Value *Carried = emitIsCarried(B, Total),
        *Unseen = emitIsUnseen(B, K, Total, All);
  Value *Always = B.CreateOr(Carried, Unseen);

  const DominatorTree DT(K.F);
  const LoopInfo LI(DT);
  SmallVector<LoopNest> Loops = findLoops(K.F);
  sort(Loops, [&](const LoopNest &A, const LoopNest &B) {
    return LI.getLoopDepth(A.Begin->getParent()) <
           LI.getLoopDepth(B.Begin->getParent());
  });
  for (AtomicRMWInst *Update : Total.Updates) {
    // One thread runs the iterations of a loop in order.
    Value *Deferred = Always;
    for (const LoopNest &Nest : Loops)
      if (Nest.hasThreadLimit() && Nest.contains(Update, LI)) {
        B.SetInsertPoint(Nest.Begin);
        Deferred = B.CreateAnd(
            Deferred, B.CreateOr(Carried, B.CreateICmpUGT(Nest.threadLimit(),
                                                          B.getInt32(1))));
      }
    B.SetInsertPoint(Update);
    Value *Operand = Update->getValOperand();
    if (Update->getOperation() != Total.Operator)
      Operand = Total.type()->isIntegerTy() ? B.CreateNeg(Operand)
                                            : B.CreateFNeg(Operand);
    updateInMemory(B, Total, Slot,
                   B.CreateSelect(Deferred, Operand, neutralFor(Total)));
    PendingAtomic::emit(B, *Update, Total.Operator, Deferred,
                        Update->getPointerOperand(), Operand);
  }
  return Slot;
}

/// A total that never changed may have no valid address.
void publish(IRBuilderBase &B, const AtomicTotal &Total, AllocaInst *Slot) {
  Value *Sum = B.CreateLoad(Total.type(), Slot);
  Type *Bits = B.getIntNTy(Total.type()->getScalarSizeInBits());
  Instruction *After =
      enterIf(B, B.CreateICmpNE(B.CreateBitCast(Sum, Bits),
                                B.CreateBitCast(neutralFor(Total), Bits)));
  Value *Carried = emitIsCarried(B, Total);
  PendingAtomic::emit(B, *Total.Updates.front(), Total.Operator, Carried,
                      addressOf(B, Total), Sum);
  if (Total.OwnsObject) {
    enterIf(B, Carried);
    updateInMemory(B, Total, addressOf(B, Total), Sum);
    // Launches that carry the same variable must take turns.
    auto &Parameter = *cast<Argument>(Total.Object);
    addReducedItems(*Parameter.getParent(),
                    abi::itemInArgument(*kmpc::positionOf(Parameter)));
  }
  B.SetInsertPoint(After);
}

} // namespace

unsigned deferAtomics(const Kernel &K, const Facts &Known, Mapping Map) {
  const std::optional<Reduction> Old = findTeamsReduction(K.F);
  const SmallVector<ReturnInst *> Returns = allOf<ReturnInst>(K.F);
  if (!Old && Returns.size() != 1)
    return 0;
  Instruction &End =
      Old ? *static_cast<Instruction *>(Old->Call) : *Returns.front();
  const auto Totals = findAtomicTotals(End, Known);
  if (Totals.empty())
    return 0;

  const auto Slots = map_to_vector(Totals, [&](const AtomicTotal &Total) {
    return gather(K, Total, Totals);
  });
  const auto Combine = [&](IRBuilderBase &B, size_t Index, Value *Left,
                           Value *Right) {
    return buildAtomicRMWValue(Totals[Index].Operator, B, Left, Right);
  };
  IRBuilder<> B(&End);
  if (Map != Mapping::ThreadPerTeam)
    markReduction(B, keepsTeams(Map) ? Scope::Parallel : Scope::Lanes, Slots,
                  Combine);
  const Reduction Across = markReduction(B, Scope::Teams, Slots, Combine, Old);
  enterIf(B, Across.Call);
  for (auto [Total, Slot] : zip(Totals, Slots))
    publish(B, Total, Slot);

  if (Old) {
    Old->Call->replaceAllUsesWith(Across.Call);
    Old->Call->eraseFromParent();
  }
  for (const AtomicTotal &Total : Totals)
    for (AtomicRMWInst *Update : Total.Updates)
      Update->eraseFromParent();
  return Totals.size();
}

} // namespace xteam::fuse
