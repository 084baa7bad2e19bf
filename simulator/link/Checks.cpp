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
  // No access of a GPU is wider.
  const Align Needed = std::min(getLoadStoreAlignment(&Access), Align(16));
  IRBuilder<> B(&Access);
  callEngine(B, "check_alignment", B.getVoidTy(),
             {Address, B.getInt64(Needed.value())});
}

/// Whether `Address` can only be in the thread's stack, the team's shared
/// memory, the image, or a record of the launch that an intrinsic returns.
static bool isAlwaysReachable(const Value *Address) {
  const unsigned Space = Address->getType()->getPointerAddressSpace();
  return Space == SharedSpace || Space == PrivateSpace ||
         isa<AllocaInst, GlobalValue, IntrinsicInst>(
             getUnderlyingObject(Address));
}

/// Has the engine check an access, and say where the bytes are kept.
static void reachThrough(Use &Address, Value *Bytes) {
  if (isAlwaysReachable(Address))
    return;
  IRBuilder<> B(cast<Instruction>(Address.getUser()));
  Address.set(B.CreateAddrSpaceCast(
      callEngine(B, "reach", B.getPtrTy(), {Address, Bytes}),
      Address->getType()));
}

static void reachThrough(Use &Address, Type *Accessed) {
  const DataLayout &Layout =
      cast<Instruction>(Address.getUser())->getDataLayout();
  reachThrough(Address,
               ConstantInt::get(Type::getInt64Ty(Address->getContext()),
                                Layout.getTypeStoreSize(Accessed)));
}

static void checkCall(CallInst &Call) {
  if (auto *Fill = dyn_cast<MemIntrinsic>(&Call)) {
    reachThrough(Fill->getRawDestUse(), Fill->getLength());
    if (auto *Copy = dyn_cast<MemTransferInst>(Fill))
      reachThrough(Copy->getRawSourceUse(), Copy->getLength());
    return;
  }
  IRBuilder<> B(&Call);
  if (Call.isIndirectCall())
    callEngine(B, "check_callee", B.getVoidTy(), Call.getCalledOperand());
  // Some maths functions, such as frexp, return a second result in memory.
  const Function *Callee = Call.getCalledFunction();
  const bool IsMaths = Callee && Callee->isDeclaration() &&
                       !mathLibraryName(Callee->getName()).empty();
  for (Use &Argument : Call.args())
    if (Type *Copied = Call.getParamByValType(Argument.getOperandNo()))
      reachThrough(Argument, Copied);
    else if (IsMaths && Argument->getType()->isPointerTy())
      reachThrough(Argument, B.getInt8Ty());
}

static void checkReach(Instruction &I) {
  if (isa<LoadInst, AtomicRMWInst, AtomicCmpXchgInst>(I))
    reachThrough(I.getOperandUse(0), I.getAccessType());
  else if (isa<StoreInst>(I))
    reachThrough(I.getOperandUse(1), I.getAccessType());
  else if (auto *Call = dyn_cast<CallInst>(&I))
    checkCall(*Call);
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
    if (isa<LoadInst, StoreInst>(I))
      checkAlignment(*I);
    else if (isa<UnreachableInst>(I))
      callBefore(*I, "unreachable");
    else if (isa<AllocaInst>(I) && !cast<AllocaInst>(I)->isStaticAlloca())
      callBefore(*I->getNextNode(), "check_stack");
    checkReach(*I);
  }
  // The engine sizes stacks for everything else.
  for (Function &F : M)
    if (mayRecurse(F))
      callBefore(*bodyStart(F), "check_stack");
}

} // namespace xteam::sim
