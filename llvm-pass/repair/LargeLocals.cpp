// OpenMPOpt moves a team's variables to shared memory whatever their size, and
// the link then fails. Its own limit is no help: past it, a kernel that was
// made SPMD gives each thread a copy. This hides the large ones from it.

#include "repair/Repair.h"

#include "llvm/IR/Module.h"

using namespace llvm;

static void redirect(CallInst &Call, StringRef Name) {
  Call.setCalledFunction(
      Call.getModule()->getOrInsertFunction(Name, Call.getFunctionType()));
}

bool xteam::repair::keepLargeLocalsOnHeap(Module &M) {
  bool Changed = false;
  for (Function &F : M) {
    // Elsewhere, OpenMPOpt can usually put a variable back on the stack.
    if (callsTo(F, "__kmpc_parallel_60").empty() &&
        callsTo(F, "__kmpc_nvptx_teams_reduce").empty())
      continue;
    uint64_t Left = MaxSharedBytes;
    for (CallInst *Allocation : callsTo(F, "__kmpc_alloc_shared")) {
      auto *Bytes = dyn_cast<ConstantInt>(Allocation->getArgOperand(0));
      if (!Bytes)
        continue;
      if (Bytes->getZExtValue() <= Left) {
        Left -= Bytes->getZExtValue();
        continue;
      }
      redirect(*Allocation, "__xteam_allocate");
      for (CallInst *Release : callsTo(F, "__kmpc_free_shared"))
        if (Release->getArgOperand(0) == Allocation)
          redirect(*Release, "__xteam_release");
      Changed = true;
    }
  }
  return Changed;
}
