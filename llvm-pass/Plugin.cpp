// Names the passes of Passes.def, and places them in LLVM's pipelines.

#include "fuse/Fuse.h"
#include "fuse/model/Steps.h"
#include "host/Host.h"
#include "lanes/Lanes.h"
#include "link/Link.h"
#include "workarounds/Hooks.h"
#include "workarounds/Workarounds.h"

#include "llvm/IR/Verifier.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Plugins/PassPlugin.h"
#include "llvm/Support/CommandLine.h"

using namespace xteam;
using workarounds::Workaround;

namespace {

cl::opt<bool>
    Plain("xteam-plain",
          cl::desc("Leave kernels and launches as the compiler made them"));

enum class Point { Start, Simplifier, Vectoriser, End, StartOfLink, EndOfLink };

using Runner = std::function<void(Module &, const PassContext &)>;

template <class Function> Runner runnerOf(Function *Run) {
  if constexpr (std::is_invocable_v<Function, Module &>)
    return [Run](Module &M, const PassContext &) { Run(M); };
  else
    return Run;
}

/// Runs one function of the lists, on the code that it is for. LLVM knows a
/// pass by the static name of its type, as for -print-after.
template <class GetName>
struct ListedPass : PassInfoMixin<ListedPass<GetName>> {
  static StringRef name() { return GetName()(); }

  PreservedAnalyses run(Module &M, ModuleAnalysisManager &Analyses) {
    const PassContext Context{Analyses, Builder, Level};
    if (Wanted & ~classifyCode(M, Context))
      return PreservedAnalyses::all();
    Run(M, Context);
    return PreservedAnalyses::none();
  }
  static bool isRequired() { return true; }

  unsigned Wanted;
  Runner Run;
  PassBuilder &Builder;
  OptimizationLevel Level;
};

using Adder =
    std::function<void(ModulePassManager &, PassBuilder &, OptimizationLevel)>;

template <class GetName>
Adder adderOf(GetName, unsigned Wanted, const Runner &Run) {
  return [=](ModulePassManager &Passes, PassBuilder &Builder,
             OptimizationLevel Level) {
    Passes.addPass(ListedPass<GetName>{{}, Wanted, Run, Builder, Level});
  };
}

#define XTEAM_ADDER(Name, Code, Function)                                      \
  adderOf([] { return StringRef(Name); }, Code, runnerOf(Function))

/// The name of a pass or a phase, and how to add it to a pipeline.
struct Entry {
  StringRef Name;
  Adder Add;
};

ArrayRef<std::pair<Workaround, Entry>> workaroundPasses() {
  static const std::pair<Workaround, Entry> Listed[] = {
#define XTEAM_IR_WORKAROUND(Id, Name, Versions, Phases, Code, Function)        \
  {Workaround::Id,                                                             \
   {"xteam-" Name, XTEAM_ADDER("xteam-" Name, Code, workarounds::Function)}},
#include "workarounds/Workarounds.def"
  };
  return Listed;
}

Adder adderOf(workarounds::Phase When) {
  return [=](ModulePassManager &Passes, PassBuilder &Builder,
             OptimizationLevel Level) {
    for (const auto &[Which, Pass] : workaroundPasses())
      if ((describe(Which).Phases & When) && isActive(Which))
        Pass.Add(Passes, Builder, Level);
  };
}

ArrayRef<std::pair<Point, Entry>> pipeline() {
  static const std::pair<Point, Entry> Listed[] = {
#define XTEAM_PASS(At, Name, Code, Function)                                   \
  {Point::At, {Name, XTEAM_ADDER(Name, Code, Function)}},
#define XTEAM_WORKAROUNDS(At, Name, Phase)                                     \
  {Point::At, {Name, adderOf(workarounds::Phase)}},
#include "Passes.def"
  };
  return Listed;
}

auto allEntries() {
  return concat<const Entry>(make_second_range(pipeline()),
                             make_second_range(workaroundPasses()));
}

void placePasses(PassBuilder &Builder) {
  const auto At = [&Builder](Point Here) {
    return [&Builder, Here](ModulePassManager &Passes, OptimizationLevel Level,
                            auto...) {
      for (const auto &[Where, Pass] : pipeline())
        if (Where == Here && !isDisabled(Pass.Name) &&
            !(Plain && Pass.Name == "xteam-reduce")) {
          Pass.Add(Passes, Builder, Level);
          if (verifiesOften())
            Passes.addPass(VerifierPass());
        }
    };
  };
  Builder.registerPipelineStartEPCallback(At(Point::Start));
  Builder.registerPipelineEarlySimplificationEPCallback(At(Point::Simplifier));
  Builder.registerOptimizerEarlyEPCallback(At(Point::Vectoriser));
  Builder.registerOptimizerLastEPCallback([At](ModulePassManager &Passes,
                                               OptimizationLevel Level,
                                               ThinOrFullLTOPhase Lto) {
    if (Lto == ThinOrFullLTOPhase::None)
      At(Point::End)(Passes, Level);
  });
  Builder.registerFullLinkTimeOptimizationEarlyEPCallback(
      At(Point::StartOfLink));
  Builder.registerFullLinkTimeOptimizationLastEPCallback(At(Point::EndOfLink));
}

/// Empty unless `Name` is a printer, or a pass with parameters.
Adder parseOtherPass(StringRef Name) {
  const auto Printer = [](fuse::Detail Wanted) {
    return adderOf([] { return StringRef("print<xteam-reduce>"); }, AnyCode,
                   [Wanted](Module &M, const PassContext &) {
                     fuse::printKernels(M, Wanted, outs());
                   });
  };
  if (Name == "print<xteam-reduce>")
    return Printer(fuse::Detail::Decisions);
  if (Name == "print<xteam-reduce-stages>")
    return Printer(fuse::Detail::Stages);

  if (!PassBuilder::checkParametrizedPassName(Name, "xteam-fold-lanes"))
    return {};
  auto Options = PassBuilder::parsePassParameters(
      lanes::FoldLanesOptions::parse, Name, "xteam-fold-lanes");
  if (!Options)
    reportFatalUsageError(Options.takeError());
  return adderOf([] { return StringRef("xteam-fold-lanes"); }, Gpu,
                 [Options = *Options](Module &M, const PassContext &) {
                   lanes::foldLanesWith(M, Options);
                 });
}

void namePasses(PassBuilder &Builder) {
  Builder.registerPipelineParsingCallback(
      [&Builder](StringRef Name, ModulePassManager &Passes,
                 ArrayRef<PassBuilder::PipelineElement>) {
        Adder Add = parseOtherPass(Name);
        for (const Entry &Pass : allEntries())
          if (Pass.Name == Name)
            Add = Pass.Add;
        if (Add)
          Add(Passes, Builder, OptimizationLevel::O2);
        return bool(Add);
      });
  if (auto *Callbacks = Builder.getPassInstrumentationCallbacks())
    for (const Entry &Pass : allEntries())
      Callbacks->addClassToPassName(Pass.Name, Pass.Name);
}

/// A misspelt name would silently leave its step on.
void checkDisabledNames() {
  SetVector<StringRef> Known(from_range, fuse::StepNames);
  for (const auto &[Where, Pass] : pipeline())
    Known.insert(withoutPrefix(Pass.Name));
  for (const workarounds::Description &Each : workarounds::All)
    if (Each.Phases != workarounds::Driver)
      Known.insert(Each.Name);
  for (StringRef Name : disabledNames())
    if (!Known.contains(Name))
      reportFatalUsageError("xteam: XTEAM_DISABLE names '" + Name +
                            "', which is none of: " + join(Known, " "));
}

void registerPasses(PassBuilder &Builder) {
  checkDisabledNames();
  namePasses(Builder);
  placePasses(Builder);
  workarounds::installHooks(Builder);
}

} // namespace

extern "C" PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "Xteam", "0.1.0", registerPasses};
}
