// The runtime reduces across teams in rounds, and a team that is early waits
// for the round before its own. If it held much of the heap meanwhile, teams of
// that round could wait for it in turn. So such a team waits before it starts.

#include "link/Link.h"
#include "link/Reach.h"
#include "repair/Repair.h"

using namespace llvm;
using namespace xteam;

/// What a team may hold while thousands of others do, with room to spare.
static constexpr uint64_t HarmlessBytes = 2 << 10;

/// Only variables of the reducing function and its callers outlive the wait.
static bool holdsMuchOfHeap(ArrayRef<Function *> Callers) {
  uint64_t Total = 0;
  for (Function *F : Callers) {
    if (!callsTo(*F, "__xteam_allocate").empty() ||
        !callsTo(*F, "__kmpc_aligned_alloc").empty())
      return true;
    for (CallInst *Call : callsTo(*F, "__kmpc_alloc")) {
      const auto *Bytes = dyn_cast<ConstantInt>(
          Call->getArgOperand(calleeName(*Call) == "__kmpc_alloc"));
      if (!Bytes)
        return true;
      Total += Bytes->getZExtValue();
    }
  }
  return Total > HarmlessBytes;
}

void link::awaitRoundsFirst(Module &M) {
  constexpr unsigned RecordsArgument = 2;
  const SmallVector<Function *> Kernels = repair::genericKernels(M);
  for (CallInst *Reduce :
       repair::allCallsTo(M, "__kmpc_nvptx_teams_reduce_nowait_v2")) {
    FunctionSet Callers;
    Callers.insert(Reduce->getFunction());
    for (size_t Next = 0; Next < Callers.size(); ++Next)
      for (User *U : Callers[Next]->users())
        if (auto *I = dyn_cast<Instruction>(U))
          Callers.insert(I->getFunction());
    auto *Records = dyn_cast<Constant>(Reduce->getArgOperand(RecordsArgument));
    if (!Records || !holdsMuchOfHeap(Callers.getArrayRef()))
      continue;
    for (Function *Kernel : Kernels)
      if (Callers.contains(Kernel)) {
        IRBuilder<> Builder(repair::startOfOwnCode(*Kernel));
        callRuntime(Builder, "await_round", Effect::Collective,
                    Builder.getVoidTy(), Records);
      }
  }
}
