#include "Simplify.h"

#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Transforms/Scalar/LoopUnrollPass.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;

namespace xteam {
namespace {

constexpr unsigned MaxUnrolledTrips = 64;
constexpr unsigned MaxUnrolledInstructions = 1500;

struct Optimiser {
  PassBuilder Builder;
  LoopAnalysisManager Loops;
  FunctionAnalysisManager Functions;
  CGSCCAnalysisManager Components;
  ModuleAnalysisManager Modules;

  Optimiser() {
    Builder.registerLoopAnalyses(Loops);
    Builder.registerFunctionAnalyses(Functions);
    Builder.registerModuleAnalyses(Modules);
    Builder.crossRegisterProxies(Loops, Functions, Components, Modules);
  }

  void run(Function &F, StringRef Pipeline) {
    FunctionPassManager Passes;
    cantFail(Builder.parsePassPipeline(Passes, Pipeline));
    Passes.run(F, Functions);
  }
};

} // namespace

void promoteVariables(Function &F) {
  Optimiser().run(F, "sroa<preserve-cfg>,instsimplify,sroa<preserve-cfg>,dce");
}

void simplify(Function &F) {
  Optimiser Passes;
  for (int Round = 0; Round < 2; ++Round)
    Passes.run(F, "sroa<modify-cfg>,early-cse<memssa>,simplifycfg,"
                  "instcombine<no-verify-fixpoint>,adce,simplifycfg");
}

void hoistInvariants(Function &F) {
  Optimiser().run(F, "loop-mssa(licm),instsimplify,loop-simplify");
}

static bool isShort(const Loop &L, ScalarEvolution &SE) {
  const unsigned Tests = SE.getSmallConstantTripCount(&L);
  size_t Size = 0;
  for (const BasicBlock *Block : L.blocks())
    Size += Block->size();
  // A loop that tests at its top tests once more than it runs.
  return L.isInnermost() && Tests != 0 && Tests <= MaxUnrolledTrips + 1 &&
         Tests * Size <= MaxUnrolledInstructions;
}

void unrollShortLoops(Function &F, function_ref<bool(const Loop &)> Wanted) {
  for (unsigned Previous = UINT_MAX;;) {
    Optimiser Passes;
    Passes.run(F, "loop-simplify");
    auto &SE = Passes.Functions.getResult<ScalarEvolutionAnalysis>(F);
    const auto Loops =
        Passes.Functions.getResult<LoopAnalysis>(F).getLoopsInPreorder();
    if (Loops.size() >= Previous)
      return;
    Previous = Loops.size();
    bool Chosen = false;
    for (Loop *L : Loops) {
      if (!isShort(*L, SE) || !Wanted(*L))
        continue;
      L->setLoopID(nullptr);
      addStringMetadataToLoop(L, "llvm.loop.unroll.count",
                              SE.getSmallConstantTripCount(L));
      Chosen = true;
    }
    if (!Chosen)
      return;
    FunctionPassManager Unroller;
    Unroller.addPass(LoopUnrollPass(
        LoopUnrollOptions(/*OptLevel=*/2, /*OnlyWhenForced=*/true)));
    Unroller.run(F, Passes.Functions);
    simplify(F);
  }
}

} // namespace xteam
