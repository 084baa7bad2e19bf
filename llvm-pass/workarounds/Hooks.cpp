#include "workarounds/Hooks.h"

#include "kmpc/Kernel.h"
#include "workarounds/Workarounds.h"
#include "llvm/Analysis/LazyCallGraph.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Transforms/IPO/OpenMPOpt.h"
#include "llvm/Transforms/Scalar/InferAddressSpaces.h"

namespace xteam::workarounds {

/// Null unless `Pass` is OpenMPOpt for a whole module of device code.
static Module *moduleOfOpenMPOpt(StringRef Pass, const Any &Unit) {
  if (Pass != OpenMPOptPass::name())
    return nullptr;
  auto *M = const_cast<Module *>(any_cast<const Module *>(Unit));
  return kmpc::isDeviceCode(*M) ? M : nullptr;
}

/// Empty unless `Pass` is OpenMPOpt, in either form, on device code.
static SmallVector<Function *> functionsOfOpenMPOpt(StringRef Pass,
                                                    const Any &Unit) {
  SmallVector<Function *> Functions;
  if (Module *M = moduleOfOpenMPOpt(Pass, Unit))
    append_range(Functions, make_pointer_range(*M));
  if (Pass == OpenMPOptCGSCCPass::name())
    for (auto &Node : *any_cast<const LazyCallGraph::SCC *>(Unit))
      if (kmpc::isDeviceCode(*Node.getFunction().getParent()))
        Functions.push_back(&Node.getFunction());
  return Functions;
}

/// OpenMPOpt's form for one cycle of the call graph ignores `optnone`.
static bool mayRun(StringRef Pass, const Any &Unit) {
  if (Pass != OpenMPOptCGSCCPass::name())
    return true;
  const SmallVector<Function *> Cycle = functionsOfOpenMPOpt(Pass, Unit);
  return none_of(Cycle, [&](Function *F) {
    return isHiddenFromOpenMPOpt(
        *F, Cycle.size() > 1 || any_of(callsOf(*F), [&](const CallInst *Call) {
              return Call->getFunction() == F;
            }));
  });
}

static void before(StringRef Pass, const Any &Unit) {
  if (Module *M = moduleOfOpenMPOpt(Pass, Unit))
    hideFunctions(*M);
  for (Function *F : functionsOfOpenMPOpt(Pass, Unit))
    if (isActive(Workaround::ComparedValues))
      freezeComparedValues(*F);
  // For AMD it runs among the optimisations, which fold the constants again.
  if (Pass == InferAddressSpacesPass::name() &&
      isActive(Workaround::ConstantAddresses))
    keepConstantAddressesGenericIn(
        const_cast<Function &>(*any_cast<const Function *>(Unit)));
}

static void after(StringRef Pass, const Any &Unit, const PreservedAnalyses &) {
  if (Module *M = moduleOfOpenMPOpt(Pass, Unit))
    revealFunctions(*M);
  for (Function *F : functionsOfOpenMPOpt(Pass, Unit)) {
    thawComparedValues(*F);
    if (isActive(Workaround::StackAccesses))
      makeStackAccessesGeneric(*F);
  }
}

namespace {
/// Runs wherever the pipeline has peephole optimisations. Some are between each
/// inference of effects and the next run of OpenMPOpt.
struct WidenEffectsPass : PassInfoMixin<WidenEffectsPass> {
  static PreservedAnalyses run(Function &F, FunctionAnalysisManager &) {
    if (kmpc::isDeviceCode(*F.getParent()))
      widenMemoryEffectsOf(F);
    // What analyses have derived from the narrower effects is still true.
    return PreservedAnalyses::all();
  }
  static bool isRequired() { return true; }
};
} // namespace

void installHooks(PassBuilder &Builder) {
  if (auto *Callbacks = Builder.getPassInstrumentationCallbacks()) {
    Callbacks->registerShouldRunOptionalPassCallback(mayRun);
    Callbacks->registerBeforeNonSkippedPassCallback(before);
    // In front, so that the verifier and printers see the code restored.
    Callbacks->registerAfterPassCallback(after, /*ToFront=*/true);
  }
  if (isActive(Workaround::MemoryEffects))
    Builder.registerPeepholeEPCallback(
        [](FunctionPassManager &Passes, OptimizationLevel) {
          Passes.addPass(WidenEffectsPass());
        });
}

} // namespace xteam::workarounds
