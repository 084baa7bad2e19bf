// Clang keeps a variable that other threads may see in __kmpc_alloc_shared
// memory. In a fused kernel each thread has its own copy, which is the same as
// long as only the code that they all repeat writes to it.

#include "Recognise.h"

#include "reduce/support/Calls.h"
#include "reduce/support/Memory.h"
#include "reduce/support/Simplify.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace xteam {

static bool isWrittenInParallel(CallInst &Variable, const Directives &Found,
                                const DominatorTree &DT) {
  const auto Accesses = accessesOf(&Variable);
  return !Accesses || any_of(*Accesses, [&](const Access &A) {
    return A.Writes && !Found.isSequential(A.User, DT);
  });
}

static AllocaInst *moveToStack(CallInst &Variable, uint64_t Bytes) {
  AllocaInst *Slot = createStackSlot(
      *Variable.getFunction(), Bytes,
      commonAlignment(Variable.getRetAlign().value_or(Align::Constant<16>()),
                      Bytes));
  for (User *U : make_early_inc_range(Variable.users())) {
    auto *Release = cast<Instruction>(U);
    if (calleeName(*Release) != "__kmpc_free_shared")
      continue;
    IRBuilder<>(Release).CreateLifetimeEnd(Slot);
    Release->eraseFromParent();
  }
  IRBuilder<> B(&Variable);
  B.CreateLifetimeStart(Slot);
  Variable.replaceAllUsesWith(B.CreateAddrSpaceCast(Slot, Variable.getType()));
  Variable.eraseFromParent();
  return Slot;
}

/// Whether the address of one of `Variables` goes where other threads can get
/// it. They could not reach this thread's stack.
static bool publishesAddress(Function &F, ArrayRef<WeakVH> Variables) {
  const MemoryReach Memory(F);
  return any_of(instructions(F), [&](Instruction &I) {
    return isa<StoreInst, AtomicRMWInst, AtomicCmpXchgInst>(I) &&
           Memory.writtenBy(I) == Reach::Shared &&
           any_of(I.operands(), [&](Value *Stored) {
             if (auto *Number = dyn_cast<PtrToIntInst>(Stored))
               Stored = Number->getPointerOperand();
             Value *Object =
                 Stored->getType()->isPointerTy() ? objectOf(Stored) : nullptr;
             return Object && is_contained(Variables, Object);
           });
  });
}

/// A variable whose address another holds, as in a lambda's captures, can be
/// judged only when the holder has been promoted.
static Error moveAllToStack(Kernel &K, const Directives &Found,
                            SmallVectorImpl<WeakVH> &Slots) {
  const DominatorTree DT(K.F);
  bool Moved = false, Stayed = false;
  for (CallInst *Variable : callsTo(K.F, "__kmpc_alloc_shared")) {
    const auto *Bytes = dyn_cast<ConstantInt>(Variable->getArgOperand(0));
    const bool IsTeams = !Found.regionOf(Variable, DT);
    if (!Bytes && !IsTeams)
      continue;
    if (!Bytes)
      return refuse("a team has an array whose length is not a constant");
    if (IsTeams && K.Replicates && isWrittenInParallel(*Variable, Found, DT)) {
      Stayed = true;
    } else {
      Slots.push_back(moveToStack(*Variable, Bytes->getZExtValue()));
      Moved = true;
    }
  }
  promoteVariables(K.F);
  if (Stayed && !Moved)
    return refuse("a parallel region may write to a variable of its team; "
                  "make that variable private or a reduction item");
  return Stayed ? moveAllToStack(K, Found, Slots) : Error::success();
}

Error privatiseVariables(Kernel &K, const Directives &Found) {
  SmallVector<WeakVH> Slots;
  if (Error Refusal = moveAllToStack(K, Found, Slots))
    return Refusal;
  if (publishesAddress(K.F, Slots))
    return refuse("it stores the address of a local variable where other "
                  "threads can read it; keep that data in a mapped array");
  for (const Reduction &R : findReductions(K.F))
    for (unsigned I = 0; I < R.numItems(); ++I)
      if (!R.item(I) || !R.item(I)->isStaticAlloca())
        return refuse("a reduction item has no fixed size");
  return Error::success();
}

} // namespace xteam
