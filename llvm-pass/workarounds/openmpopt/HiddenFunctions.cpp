// Keeps OpenMPOpt away from two kinds of function. LLVM's other passes still
// optimise them.
//
// It confuses the activations of a recursive function: it takes a value that an
// inner one returns or stores for the outer one's value of the same name, and
// gives them all one variable in shared memory.
//
// In a fused kernel that has no OpenMP left it finds nothing to do, and takes
// time that grows faster than the kernel.

#include "kmpc/Functions.h"
#include "support/CallGraph.h"
#include "support/PlanAttribute.h"
#include "workarounds/Hooks.h"
#include "workarounds/Workarounds.h"
#include "llvm/ADT/SCCIterator.h"
#include "llvm/Analysis/CallGraph.h"

namespace xteam::workarounds {

/// Marks what is `optnone` only for now, and any copy that OpenMPOpt makes.
static constexpr StringLiteral Hidden = "xteam-hidden";

bool isHiddenFromOpenMPOpt(Function &F, bool IsRecursive) {
  if (IsRecursive)
    return isActive(Workaround::Recursion);
  return isFused(F) && isActive(Workaround::FusedKernels) &&
         none_of(findReached(F), [](const Function *Reached) {
           return kmpc::isEntryPoint(*Reached) || kmpc::isRoutine(*Reached);
         });
}

void hideFunctions(Module &M) {
  CallGraph Calls(M);
  for (auto Cycle = scc_begin(&Calls); !Cycle.isAtEnd(); ++Cycle)
    for (CallGraphNode *Node : *Cycle)
      if (Function *F = Node->getFunction();
          F && !F->hasOptNone() &&
          isHiddenFromOpenMPOpt(*F, Cycle.hasCycle())) {
        F->addFnAttr(Attribute::OptimizeNone);
        F->addFnAttr(Hidden);
      }
}

void revealFunctions(Module &M) {
  for (Function &F : M)
    if (F.hasFnAttribute(Hidden)) {
      F.removeFnAttr(Attribute::OptimizeNone);
      F.removeFnAttr(Hidden);
    }
}

} // namespace xteam::workarounds
