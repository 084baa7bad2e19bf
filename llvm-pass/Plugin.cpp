// Registers Xteam's passes by name and places them in the default pipelines.

#include "CheckTeamCalls.h"
#include "FindReducedItems.h"
#include "FloatBits.h"
#include "FoldLanes.h"
#include "InReduction.h"
#include "InlineOpenMP.h"
#include "InlineRuntime.h"
#include "KeepOnlyLines.h"
#include "Launch.h"
#include "StockObjects.h"
#include "flang/Passes.h"
#include "frontend/host/HostCode.h"
#include "link/Link.h"
#include "reduce/Reduce.h"
#include "repair/Repair.h"
#include "repair/StrayTemporaries.h"

#include "llvm/Passes/PassBuilder.h"
#include "llvm/Plugins/PassPlugin.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Transforms/IPO/AlwaysInliner.h"
#include "llvm/Transforms/IPO/GlobalDCE.h"

using namespace llvm;

static cl::opt<bool>
    Plain("xteam-plain",
          cl::desc("Leave kernels and launches as the compiler made them"));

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
        Passes.addPass(MendReductionsPass());
        Passes.addPass(RestoreSchedulesPass());
        Passes.addPass(MendRepeatedReductionsPass());
      });
  // After the intrinsics have been simplified, and before they are vectorised.
  Builder.registerOptimizerEarlyEPCallback(
      [](ModulePassManager &Passes, OptimizationLevel, ThinOrFullLTOPhase) {
        Passes.addPass(UseVendorMathsPass());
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

static void registerReduce(PassBuilder &Builder) {
  Builder.registerPipelineParsingCallback(
      [](StringRef Name, ModulePassManager &Passes,
         ArrayRef<PassBuilder::PipelineElement>) {
        if (Name == "xteam-reduce")
          Passes.addPass(xteam::ReducePass());
        else if (Name == "xteam-launch")
          Passes.addPass(xteam::LaunchPass());
        else
          return false;
        return true;
      });
  Builder.registerPipelineStartEPCallback(
      [](ModulePassManager &Passes, OptimizationLevel) {
        Passes.addPass(xteam::InReductionPass());
        Passes.addPass(xteam::FindReducedItemsPass());
        Passes.addPass(xteam::CheckTeamCallsPass());
        Passes.addPass(xteam::StrayTemporariesPass());
        Passes.addPass(xteam::EarlyRepairPass());
        if (!Plain)
          Passes.addPass(xteam::ReducePass());
        Passes.addPass(xteam::LaunchPass());
        Passes.addPass(xteam::flang::CountMapChangesPass());
        Passes.addPass(xteam::frontend::MendHostCodePass());
      });
}

static void registerInlineRuntime(PassBuilder &Builder) {
  Builder.registerFullLinkTimeOptimizationEarlyEPCallback(
      [&Builder](ModulePassManager &Passes, OptimizationLevel) {
        Passes.addPass(xteam::StockObjectsPass());
        Passes.addPass(xteam::InlineRuntimePass(
            Builder.buildFunctionSimplificationPipeline(
                OptimizationLevel::O3, ThinOrFullLTOPhase::FullLTOPostLink)));
      });
  // A link at -O0 has no inliner, and would call each combiner by pointer.
  Builder.registerFullLinkTimeOptimizationLastEPCallback(
      [](ModulePassManager &Passes, OptimizationLevel Level) {
        if (Level != OptimizationLevel::O0)
          return;
        Passes.addPass(AlwaysInlinerPass());
        Passes.addPass(GlobalDCEPass());
      });
}

static void registerFloatBits(PassBuilder &Builder) {
  // Last before code generation, where it hides nothing from the optimiser.
  Builder.registerOptimizerLastEPCallback([](ModulePassManager &Passes,
                                             OptimizationLevel,
                                             ThinOrFullLTOPhase Phase) {
    if (Phase == ThinOrFullLTOPhase::None)
      Passes.addPass(xteam::FloatBitsPass());
  });
  Builder.registerFullLinkTimeOptimizationLastEPCallback(
      [](ModulePassManager &Passes, OptimizationLevel) {
        Passes.addPass(xteam::FloatBitsPass());
      });
}

/// Comes after xteam-reduce, which reads what this replaces.
static void registerRepair(PassBuilder &Builder) {
  if (auto *Callbacks = Builder.getPassInstrumentationCallbacks()) {
    xteam::repair::hideFromOpenMPOpt(*Callbacks);
    xteam::repair::doubtOpenMPOpt(*Callbacks);
    xteam::repair::precedeAddressInference(*Callbacks);
  }
  Builder.registerPipelineParsingCallback(
      [](StringRef Name, ModulePassManager &Passes,
         ArrayRef<PassBuilder::PipelineElement>) {
        if (Name == "xteam-repair")
          Passes.addPass(xteam::RepairPass());
        return Name == "xteam-repair";
      });
  Builder.registerPipelineStartEPCallback(
      [](ModulePassManager &Passes, OptimizationLevel) {
        Passes.addPass(xteam::RepairPass());
      });
  Builder.registerFullLinkTimeOptimizationEarlyEPCallback(
      [](ModulePassManager &Passes, OptimizationLevel) {
        Passes.addPass(
            createModuleToFunctionPassAdaptor(xteam::WidenEffectsPass()));
      });
  // The link infers effects again before its last run of OpenMPOpt.
  Builder.registerPeepholeEPCallback(
      [](FunctionPassManager &Passes, OptimizationLevel) {
        Passes.addPass(xteam::WidenEffectsPass());
      });
  Builder.registerPipelineEarlySimplificationEPCallback(
      [](ModulePassManager &Passes, OptimizationLevel, ThinOrFullLTOPhase) {
        Passes.addPass(xteam::CompleteGuardsPass());
      });
}

static void registerInlineOpenMP(PassBuilder &Builder) {
  Builder.registerFullLinkTimeOptimizationEarlyEPCallback(
      [](ModulePassManager &Passes, OptimizationLevel Level) {
        Passes.addPass(xteam::EarlyLinkPass());
        Passes.addPass(xteam::InlineOpenMPPass(Level != OptimizationLevel::O0));
      });
  Builder.registerFullLinkTimeOptimizationLastEPCallback(
      [](ModulePassManager &Passes, OptimizationLevel) {
        Passes.addPass(xteam::LateLinkPass());
      });
}

static void registerPasses(PassBuilder &Builder) {
  registerFlangPasses(Builder);
  registerFoldLanes(Builder);
  registerKeepOnlyLines(Builder);
  registerReduce(Builder);
  registerInlineRuntime(Builder);
  registerFloatBits(Builder);
  registerRepair(Builder);
  registerInlineOpenMP(Builder);
}

extern "C" PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "Xteam", "0.1.0", registerPasses};
}
