// Registers Xteam's passes by name and places them in the default pipelines.

#include "FoldLanes.h"
#include "KeepOnlyLines.h"
#include "flang/Passes.h"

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

static void registerFlangPasses(PassBuilder &Builder) {
  using namespace xteam::flang;
  Builder.registerPipelineStartEPCallback(
      [](ModulePassManager &Passes, OptimizationLevel) {
        Passes.addPass(MendDebugLocationsPass());
      });
  // After the intrinsics have been simplified, and before they are vectorised.
  Builder.registerOptimizerEarlyEPCallback(
      [](ModulePassManager &Passes, OptimizationLevel, ThinOrFullLTOPhase) {
        Passes.addPass(UseLibdevicePass());
      });
  Builder.registerFullLinkTimeOptimizationLastEPCallback(
      [](ModulePassManager &Passes, OptimizationLevel) {
        Passes.addPass(ReportRuntimeCallsPass());
      });
}

static void registerKeepOnlyLines(PassBuilder &Builder) {
  Builder.registerFullLinkTimeOptimizationEarlyEPCallback(
      [](ModulePassManager &Passes, OptimizationLevel Level) {
        if (Level != OptimizationLevel::O0)
          Passes.addPass(xteam::KeepOnlyLinesPass());
      });
}

static void registerPasses(PassBuilder &Builder) {
  registerFlangPasses(Builder);
  registerFoldLanes(Builder);
  registerKeepOnlyLines(Builder);
}

extern "C" PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "Xteam", "0.1.0", registerPasses};
}
