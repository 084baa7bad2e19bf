// OpenMPOpt makes a generic kernel SPMD by having all threads run the main
// thread's code, with a guard that leaves its stores to thread 0. This keeps it
// from the code that it would get wrong, and completes its guards.

#include "reduce/support/TeamCode.h"
#include "repair/Repair.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace xteam;
using namespace xteam::repair;

/// This call does nothing, but OpenMPOpt makes no kernel SPMD that has it.
static constexpr StringLiteral Blocker = "__kmpc_keep_generic";

void repair::keepGeneric(Function &Kernel) {
  if (!callsTo(Kernel, Blocker).empty())
    return;
  for (CallInst *Deinit : callsTo(Kernel, "__kmpc_target_deinit")) {
    IRBuilder<> Builder(Deinit);
    Builder.CreateCall(
        Kernel.getParent()->getOrInsertFunction(Blocker, Builder.getVoidTy()));
  }
}

static bool defeatsGuards(Instruction &I) {
  // It would get none.
  if (auto *Copy = dyn_cast<MemIntrinsic>(&I))
    return !isa<AllocaInst>(getUnderlyingObject(Copy->getDest()));
  // A store that may also go elsewhere gets one, and then sets only thread 0's
  // copy of a variable on the stack.
  if (!isVariable(I))
    return false;
  const Flow Address = followAddress(I);
  return Address.WrittenIndirectly && !Address.EntersRegion;
}

using Functions = SmallSetVector<Function *, 8>;

/// Adds what `Reached` calls, outside parallel regions.
static void addCallees(Functions &Reached) {
  // NOLINTNEXTLINE(modernize-loop-convert): the loop adds to the set.
  for (size_t Next = 0; Next < Reached.size(); ++Next)
    for (Instruction &I : instructions(Reached[Next]))
      if (const StringRef Name = calleeName(I);
          !Name.empty() && !Name.starts_with("__kmpc_"))
        Reached.insert(cast<CallBase>(I).getCalledFunction());
}

static bool mayGetGuard(Instruction &I) {
  if (auto *Store = dyn_cast<StoreInst>(&I))
    return !isa<AllocaInst>(getUnderlyingObject(Store->getPointerOperand()));
  return !isa<CallBase>(I) && I.mayWriteToMemory();
}

static bool mainThreadDefeatsGuards(Function &Kernel) {
  Functions Reached;
  Reached.insert(&Kernel);
  addCallees(Reached);

  // A guard in a function holds for all its callers, even for the main thread
  // of a kernel that stays generic, whose workers the barrier would wake.
  Functions CalledByOthers;
  for (Function *F : drop_begin(Reached))
    if (any_of(F->users(), [&](User *U) {
          auto *Call = dyn_cast<Instruction>(U);
          return Call && !Reached.contains(Call->getFunction());
        }))
      CalledByOthers.insert(F);
  addCallees(CalledByOthers);

  return any_of(Reached, [&](Function *F) {
    return any_of(instructions(F), [&](Instruction &I) {
      return defeatsGuards(I) || (CalledByOthers.contains(F) && mayGetGuard(I));
    });
  });
}

bool repair::preventWrongConversions(Module &M) {
  bool Changed = false;
  for (Function *Kernel : genericKernels(M))
    if (mainThreadDefeatsGuards(*Kernel)) {
      keepGeneric(*Kernel);
      Changed = true;
    }
  return Changed;
}

/// A guard has a barrier only after it, so thread 0 could overwrite what other
/// threads have yet to read.
PreservedAnalyses CompleteGuardsPass::run(Module &M, ModuleAnalysisManager &) {
  static constexpr StringLiteral Done = "xteam-complete";
  // A guard that sends out values has two barriers.
  SmallPtrSet<Value *, 8> Started;
  for (CallInst *After : allCallsTo(M, "__kmpc_barrier_simple_spmd")) {
    auto *Thread = dyn_cast<Instruction>(After->getArgOperand(1));
    if (After->hasFnAttr(Done) || !Thread ||
        calleeName(*Thread) != "__kmpc_get_hardware_thread_id_in_block")
      continue;
    After->addFnAttr(Attribute::get(M.getContext(), Done));
    if (Started.insert(Thread).second)
      After->clone()->insertAfter(Thread);
  }
  return Started.empty() ? PreservedAnalyses::all() : PreservedAnalyses::none();
}
