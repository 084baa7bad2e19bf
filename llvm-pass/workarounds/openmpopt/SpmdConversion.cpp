// OpenMPOpt makes a generic kernel SPMD by having all threads run the main
// thread's code, with a guard that leaves its stores to thread 0. This keeps it
// from the code that it would get wrong, and completes its guards.

#include "kmpc/Kernel.h"
#include "kmpc/Parallel.h"
#include "kmpc/Variables.h"
#include "support/CallGraph.h"
#include "support/Flow.h"
#include "workarounds/Workarounds.h"

namespace xteam::workarounds {

static bool defeatsGuards(Instruction &I) {
  // OpenMPOpt gives a copy or fill no guard, so all threads would make it.
  if (auto *Copy = dyn_cast<MemIntrinsic>(&I))
    return !isa<AllocaInst>(getUnderlyingObject(Copy->getDest()));
  // A store that may also go elsewhere gets one, and then sets only thread 0's
  // copy of a variable on the stack.
  if (!kmpc::isVariable(I))
    return false;
  const Flow Address = followAddress(I);
  return Address.WrittenIndirectly && !Address.EntersRegion;
}

static bool mayGetGuard(Instruction &I) {
  if (auto *Store = dyn_cast<StoreInst>(&I))
    return !isa<AllocaInst>(getUnderlyingObject(Store->getPointerOperand()));
  return !isa<CallBase>(I) && I.mayWriteToMemory();
}

static bool mainThreadDefeatsGuards(Function &Kernel) {
  const FunctionSet Called = findCalled(&Kernel);
  // A guard in a function holds for all its callers, even for the main thread
  // of a kernel that stays generic, whose workers the barrier would wake.
  SmallVector<Function *> UsedByOthers;
  for (Function *F : drop_begin(Called))
    if (any_of(F->users(), [&](User *U) {
          auto *Call = dyn_cast<Instruction>(U);
          return Call && !Called.contains(Call->getFunction());
        }))
      UsedByOthers.push_back(F);
  const FunctionSet RunByOthers = findCalled(UsedByOthers);

  return any_of(Called, [&](Function *F) {
    return any_of(instructions(F), [&](Instruction &I) {
      return defeatsGuards(I) || (RunByOthers.contains(F) && mayGetGuard(I));
    });
  });
}

void preventWrongConversions(Module &M) {
  for (Function *Kernel : kmpc::genericKernels(M))
    if (mainThreadDefeatsGuards(*Kernel))
      kmpc::keepGeneric(*Kernel);
}

// A guard has a barrier only after it, so thread 0 could overwrite what other
// threads have yet to read. This adds one before it.
void completeGuards(Module &M) {
  static constexpr StringLiteral Done = "xteam-complete";
  // A guard that sends out values has two barriers.
  SmallPtrSet<Value *, 8> Started;
  for (const kmpc::GuardBarrier After : kmpc::GuardBarrier::in(M)) {
    Instruction *Start = After.threadQuery();
    if (After->hasFnAttr(Done) || !Start)
      continue;
    After->addFnAttr(Attribute::get(M.getContext(), Done));
    if (Started.insert(Start).second)
      After->clone()->insertAfter(Start);
  }
}

} // namespace xteam::workarounds
