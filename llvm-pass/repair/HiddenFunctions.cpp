// Keeps OpenMPOpt away from two kinds of function. LLVM's other passes still
// optimise them.
//
// It confuses the activations of a recursive function: it takes a value that an
// inner one returns or stores for the outer one's value of the same name, and
// gives them all one variable in shared memory.
//
// In a fused kernel that has no OpenMP left it finds nothing to do, and takes
// time that grows faster than the kernel.

#include "repair/Repair.h"

#include "PlanAttribute.h"
#include "llvm/ADT/SCCIterator.h"
#include "llvm/Analysis/CallGraph.h"
#include "llvm/Analysis/LazyCallGraph.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PassInstrumentation.h"
#include "llvm/Transforms/IPO/OpenMPOpt.h"

using namespace llvm;

/// Marks the functions that are `optnone` only for now. OpenMPOpt may copy
/// them.
static constexpr StringLiteral Hidden = "xteam-hidden";

static Module *deviceModuleOf(StringRef Pass, const Any &Unit) {
  if (Pass != OpenMPOptPass::name())
    return nullptr;
  auto *M = const_cast<Module *>(any_cast<const Module *>(Unit));
  return omp::isOpenMPDevice(*M) ? M : nullptr;
}

static bool isFusedWithoutOpenMP(const Function &F) {
  const auto Plan = xteam::attachedPlan(F);
  return Plan && Plan->Shape != xteam::abi::LoopShape::Plain &&
         none_of(xteam::findReached(F), [](const Function *Reached) {
           return Reached->getName().starts_with("__kmpc_") ||
                  Reached->getName().starts_with("omp_");
         });
}

static void hide(Module &M) {
  CallGraph Calls(M);
  for (auto Cycle = scc_begin(&Calls); !Cycle.isAtEnd(); ++Cycle)
    for (CallGraphNode *Node : *Cycle)
      if (Function *F = Node->getFunction();
          F && !F->hasOptNone() &&
          (Cycle.hasCycle() || isFusedWithoutOpenMP(*F))) {
        F->addFnAttr(Attribute::OptimizeNone);
        F->addFnAttr(Hidden);
      }
}

static void reveal(Module &M) {
  for (Function &F : M)
    if (F.hasFnAttribute(Hidden)) {
      F.removeFnAttr(Attribute::OptimizeNone);
      F.removeFnAttr(Hidden);
    }
}

static bool isHidden(const LazyCallGraph::SCC &Component) {
  Function &F = Component.begin()->getFunction();
  return omp::isOpenMPDevice(*F.getParent()) &&
         (Component.size() > 1 || isFusedWithoutOpenMP(F) ||
          any_of(F.users(), [&](const User *U) {
            const auto *Call = dyn_cast<CallBase>(U);
            return Call && Call->getFunction() == &F;
          }));
}

// The pipelines have no extension points around each run of OpenMPOpt.
void xteam::repair::hideFromOpenMPOpt(PassInstrumentationCallbacks &Callbacks) {
  Callbacks.registerBeforeNonSkippedPassCallback(
      [](StringRef Pass, const Any &Unit) {
        if (Module *M = deviceModuleOf(Pass, Unit))
          hide(*M);
      });
  Callbacks.registerAfterPassCallback(
      [](StringRef Pass, const Any &Unit, const PreservedAnalyses &) {
        if (Module *M = deviceModuleOf(Pass, Unit))
          reveal(*M);
      },
      /*ToFront=*/true);
  Callbacks.registerShouldRunOptionalPassCallback(
      [](StringRef Pass, const Any &Unit) {
        return Pass != OpenMPOptCGSCCPass::name() ||
               !isHidden(*any_cast<const LazyCallGraph::SCC *>(Unit));
      });
}
