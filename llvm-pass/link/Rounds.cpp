// The runtime reduces across teams in rounds, and a team that is early waits
// for the round before its own. If it held much of the heap meanwhile, teams of
// that round could wait for it in turn. So such a team waits before it starts.

#include "link/Link.h"

#include "kmpc/Reductions.h"
#include "kmpc/Variables.h"
#include "support/CallGraph.h"
#include "support/OwnCalls.h"
#include "support/Policy.h"

namespace xteam::link {

/// Only variables of the reducing function and its callers outlive the wait.
static bool holdsMuchOfHeap(const FunctionSet &Callers) {
  SmallVector<Value *> Sizes;
  for (Function *F : Callers) {
    if (!callsTo(*F, Runtime::Allocate).empty() ||
        kmpc::hasCall(*F, Fn::AlignedAlloc))
      return true;
    for (const auto Variable : kmpc::GlobalisedVariable::in(*F))
      Sizes.push_back(Variable.bytes());
    for (const auto Variable : kmpc::AllocatedVariable::in(*F))
      Sizes.push_back(Variable.bytes());
  }
  uint64_t Total = 0;
  for (Value *Size : Sizes) {
    if (!isa<ConstantInt>(Size))
      return true;
    Total += cast<ConstantInt>(Size)->getZExtValue();
  }
  return Total > policy::HarmlessHeapBytes;
}

void awaitRoundsFirst(Module &M) {
  const SmallVector<Function *> Kernels = kmpc::genericKernels(M);
  for (const kmpc::ReduceCall Reduce : kmpc::ReduceCall::in(M)) {
    if (!Reduce.spansTeams() || !isa<Constant>(Reduce.numRecords()))
      continue;
    const FunctionSet Callers = findUsers(*Reduce->getFunction());
    if (!holdsMuchOfHeap(Callers))
      continue;
    for (Function *Kernel : Kernels)
      if (Callers.contains(Kernel)) {
        IRBuilder<> B(kmpc::startOfOwnCode(*Kernel));
        callRuntime(B, Runtime::AwaitRound, Reduce.numRecords());
      }
  }
}

} // namespace xteam::link
