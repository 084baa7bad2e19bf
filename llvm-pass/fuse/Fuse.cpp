#include "fuse/Fuse.h"

#include "fuse/Report.h"
#include "fuse/model/Kernel.h"
#include "fuse/model/Steps.h"
#include "fuse/prepare/Prepare.h"
#include "fuse/prove/Counts.h"
#include "fuse/prove/Prove.h"
#include "fuse/recognise/Recognise.h"
#include "support/CallGraph.h"
#include "support/Flow.h"
#include "support/OwnCalls.h"
#include "support/PlanAttribute.h"
#include "support/Policy.h"
#include "support/Simplify.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Transforms/IPO/GlobalDCE.h"
#include "llvm/Transforms/Utils/Cloning.h"

namespace xteam::fuse {
namespace {

/// AMD's compile runs the passes twice.
constexpr StringLiteral SeenAttribute = "xteam-seen";

/// Takes a kernel through its stages. Each proves or plans something, and then
/// changes the working copy to match.
class Fuser {
public:
  Fuser(const Kernel &K, Reading As, raw_ostream *Out, Detail Wanted)
      : K(K), As(As), Out(Out), Wanted(Wanted), Scratch(K) {}

  Expected<Decisions> run() {
    for (auto [Name, Stage] :
         {std::pair("recognise", &Fuser::recogniseAndProve),
          {"prepare", &Fuser::prepare},
          {"items", &Fuser::placeItems},
          {"results", &Fuser::returnResults},
          {"loops", &Fuser::dealOutLoops}}) {
      if (Error Refusal = (this->*Stage)())
        return Refusal;
      inspectAfter(Name);
    }
    assert(none_of(instructions(K.F), isMarker) && "a marker was left over");
    Made.ZeroedBytes = Scratch.bytes();
    return std::move(Made);
  }

private:
  Error recogniseAndProve() {
    if (!findCommonVariables(K.Original).empty())
      return refuse("its threads share a variable that is not mapped; name it "
                    "in a 'map' or 'private' clause");
    Constructs Found;
    if (Error Refusal = recognise(K, As).moveInto(Found))
      return Refusal;
    if (Error Refusal = placeVariables(K.F, Found))
      return Refusal;
    removeUnusedQueries(K.F);
    if (Error Refusal = proveBody(K.F, Found).moveInto(Made.Known))
      return Refusal;
    spreadLoneLoop(K, Found, Made.Known, Scratch);
    if (Error Refusal = takeTeamSize(Found, Made.Known).moveInto(Made.TeamSize))
      return Refusal;
    answerQueries(K.F, Found);
    guardTeamEffects(K.F, Found);
    Made.Map = Found.Map;
    return Error::success();
  }

  Error prepare() {
    hoistInvariants(K.F);
    if (Out)
      printLoops(*Out, K.F);
    markDimensions(K.F, Made.Map);
    if (isEnabled(Step::Divisions))
      replaceDivisions(K.F, Made.Map);
    exposeUpdates(K.F);
    if (isEnabled(Step::DeferAtomics)) {
      replaceExchangeLoops(K.F);
      Made.AtomicTotals = deferAtomics(K, Made.Known, Made.Map);
    }
    if (isEnabled(Step::DropBarriers))
      removeNeedlessBarriers(K.F);

    scheduleWaitingTeams(K.F, Made.Known);
    Made.Known = proveOrder(K.F, Made.Map, Made.Known);
    if (isEnabled(Step::DropSchedules))
      dropNeedlessSchedules(K.F, Made.Known);
    Made.Known.Counting = proveCounting(K.F, Made.Known);
    dropNeedlessLimits(K.F, Made.Known, Made.Map);
    if (!isEnabled(Step::SpreadInnerLoop))
      return Error::success();
    if (const auto Staged = spreadInnerLoops(K.F, Made.Known, Made.Map)) {
      Made.RowsAreTeams = Made.Map == Mapping::ThreadPerTeam;
      Made.Map = Mapping::GroupPerThread;
      Made.StagedBytes = *Staged;
    }
    return Error::success();
  }

  Error placeItems() {
    if (Error Refusal =
            planItems(K.F, Made.Known.SharedBytes + Made.StagedBytes, Made.Map)
                .moveInto(Made.Items))
      return Refusal;
    // A team that leaves early would not merge its bins.
    if (isEnabled(Step::SplitRows) && hasRows(Made.Map) &&
        Made.Items.BinBytes == 0)
      Made.Items.setSplit(splitRows(K.F, Made.Known, Scratch));
    Across = emitItems(K, Made.Known, Made.Map, Made.Items, Scratch);
    Made.SignalsEnd = isEnabled(Step::Signal) &&
                      signalEnd(K, Made.Known, Made.Items, Across, Scratch);
    simplify(K.F);

    // An array can be in registers only if all its indices are constants.
    if (isEnabled(Step::Unrolling) && !Made.Items.hasRecordOnStack())
      unrollShortLoops(K.F, [](const Loop &) { return true; });
    if (isEnabled(Step::SelectElements))
      selectAmongElements(K.F);
    return Error::success();
  }

  Error returnResults() {
    if (Across && isEnabled(Step::CarryResults))
      carryResults(K, Made.Known, *Across, Made.Arguments);
    answerCarriedTests(K, Made.Arguments);
    simplify(K.F);
    // Only now has all that can be in registers left the stack.
    if (const uint64_t Bytes = stackBytes(K.F);
        Bytes > policy::MaxRepeatedStackBytes &&
        (!K.Environment.isSpmd() || Made.Map == Mapping::GroupPerTeam))
      return refuse("each thread would need its own " + Twine(Bytes) +
                    " bytes of the team's variables; use smaller ones");
    return Error::success();
  }

  Error dealOutLoops() {
    hoistInvariants(K.F);
    if (isEnabled(Step::StridingLoops))
      markStridingLoops(K.F);
    Made.Loops =
        emitLoops({K, Made.Known, Made.Map, Made.Items.Split.has_value(),
                   Made.StagedBytes != 0,
                   Made.RowsAreTeams || Made.Map == Mapping::GroupPerTeam});
    // This adds branches, which would have kept the loops from getting tiles.
    if (isEnabled(Step::CarryInputs))
      carryInputs(K, Made.Arguments);
    simplify(K.F);
    return Error::success();
  }

  void inspectAfter(StringRef Stage) const {
    if (verifiesOften() && verifyFunction(K.F, &errs()))
      reportFatalInternalError("xteam-reduce: the stage '" + Stage +
                               "' left invalid code in " +
                               K.Original.getName());
    if (!Out || Wanted != Detail::Stages)
      return;
    *Out << "  after " << Stage << ":\n";
    for (const BasicBlock &Block : K.F)
      *Out << Block;
  }

  const Kernel &K;
  Reading As;
  raw_ostream *Out;
  Detail Wanted;
  ZeroedScratch Scratch;
  std::optional<GridStep> Across;
  Decisions Made;
};

template <class Remark>
void remark(Function &Kernel, StringRef Name, const Twine &Message) {
  OptimizationRemarkEmitter(&Kernel).emit(Remark("xteam-reduce", Name,
                                                 Kernel.getSubprogram(),
                                                 &Kernel.getEntryBlock())
                                          << Message.str());
}

bool reaches(Function &Kernel, ArrayRef<Fn> Any) {
  return any_of(findReached(Kernel), [&](const Function *Reached) {
    return is_contained(Any, kmpc::identify(Reached));
  });
}

bool reduces(Function &Kernel) {
  return reaches(Kernel, {Fn::ParallelReduce, Fn::TeamsReduce});
}

/// The kernels that are worth a try, and so get a remark.
SmallVector<Function *> findCandidates(Module &M) {
  SmallVector<Function *> Kernels;
  for (Function &F : M)
    if (F.hasKernelCallingConv() && !F.isDeclaration() &&
        !F.hasFnAttribute(SeenAttribute) && kmpc::KernelEnvironment::of(F) &&
        (reduces(F) || reaches(F, {Fn::DistributeInit, Fn::DistributeLoop,
                                   Fn::DistributeForLoop, Fn::Parallel})))
      Kernels.push_back(&F);
  return Kernels;
}

/// Tries each way to read the kernel, and hands the first that works to `Use`.
/// The last is the most general, so its reason for a refusal is returned.
Error tryReadings(Function &Original, raw_ostream *Out, Detail Wanted,
                  function_ref<void(const Kernel &, const Decisions &)> Use) {
  for (const Reading As : {Reading::Regrouped, Reading::AsWritten}) {
    const Kernel K(Original, *kmpc::KernelEnvironment::of(Original));
    std::string Printed;
    raw_string_ostream Buffer(Printed);
    Expected<Decisions> Made =
        Fuser(K, As, Out ? &Buffer : nullptr, Wanted).run();
    if (!Made && As == Reading::Regrouped && reaches(Original, Fn::Parallel)) {
      consumeError(Made.takeError());
      continue;
    }
    if (Out)
      *Out << Printed;
    if (Made)
      Use(K, *Made);
    return Made.takeError();
  }
  llvm_unreachable("the last reading always returns");
}

/// Returns whether a fused kernel has taken the place of `Original`.
bool fuse(Function &Original) {
  Original.addFnAttr(SeenAttribute);
  const StringRef Subject = reduces(Original) ? "reduction" : "loop";
  Error Refusal = tryReadings(
      Original, nullptr, {}, [&](const Kernel &K, const Decisions &Made) {
        remark<OptimizationRemark>(Original, "Fused",
                                   Subject + " " + summarise(Made));
        replaceKernel(K, Made.Known, buildPlan(K, Made));
      });
  if (!Refusal)
    return true;

  remark<OptimizationRemarkMissed>(
      Original, "NotFused",
      Subject + " not fused: " + toString(std::move(Refusal)));
  // The host library still chooses its grid under XTEAM_REPRODUCIBLE.
  if (reaches(Original, Fn::TeamsReduce)) {
    abi::KernelPlan Plain{};
    Plain.MaxThreads = kmpc::KernelEnvironment::of(Original)->get(
        &abi::KernelEnvironment::MaxThreads);
    attachPlan(Original, Plain);
  }
  return false;
}

} // namespace

void fuseKernels(Module &M, const PassContext &Context) {
  const SmallVector<Function *> Kernels = findCandidates(M);
  if (Kernels.empty())
    return;
  Context.Analyses.invalidate(M, PreservedAnalyses::none());
  for (Function *Original : Kernels)
    if (fuse(*Original))
      Original->eraseFromParent();
  // Removes the outlined functions and helpers that nothing calls any more.
  GlobalDCEPass().run(M, Context.Analyses);
}

void printKernels(const Module &M, Detail Wanted, raw_ostream &Out) {
  const std::unique_ptr<Module> Copy = CloneModule(M);
  for (Function *Original : findCandidates(*Copy)) {
    Out << "kernel " << Original->getName() << ":\n";
    Error Refusal = tryReadings(
        *Original, &Out, Wanted, [&](const Kernel &K, const Decisions &Made) {
          printDecisions(Out, Made);
          Out << "  plan: " << toText(buildPlan(K, Made)) << '\n';
        });
    if (Refusal)
      Out << "  not fused: " << toString(std::move(Refusal)) << '\n';
  }
}

} // namespace xteam::fuse
