// Registers Xteam's passes by name and places them in the default pipelines.

#include "FoldLanes.h"

#include "llvm/Passes/PassBuilder.h"
#include "llvm/Plugins/PassPlugin.h"

using namespace llvm;

static void registerFoldLanes(PassBuilder &Builder) {
  using xteam::FoldLanesPass;
  Builder.registerPipelineParsingCallback(
      [](StringRef Name, ModulePassManager &Passes,
         ArrayRef<PassBuilder::PipelineElement>) {
        if (!PassBuilder::checkParametrizedPassName(Name, "xteam-fold-lanes"))
          return false;
        auto Options = PassBuilder::parsePassParameters(
            xteam::FoldLanesOptions::parse, Name, "xteam-fold-lanes");
        if (!Options)
          reportFatalUsageError(Options.takeError());
        Passes.addPass(FoldLanesPass(*Options));
        return true;
      });
  Builder.registerPipelineStartEPCallback(
      [](ModulePassManager &Passes, OptimizationLevel) {
        Passes.addPass(FoldLanesPass());
      });
  // Inlining brings the queries of inline functions into pinned SPIR-V kernels.
  Builder.registerOptimizerEarlyEPCallback(
      [](ModulePassManager &Passes, OptimizationLevel, ThinOrFullLTOPhase) {
        Passes.addPass(FoldLanesPass());
      });
  Builder.registerFullLinkTimeOptimizationEarlyEPCallback(
      [](ModulePassManager &Passes, OptimizationLevel) {
        Passes.addPass(FoldLanesPass({.Linked = true}));
      });
}

static void registerPasses(PassBuilder &Builder) { registerFoldLanes(Builder); }

extern "C" PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "Xteam", "0.1.0", registerPasses};
}
