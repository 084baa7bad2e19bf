#include "support/Simplify.h"

#include "support/Emit.h"
#include "support/Policy.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Transforms/Scalar/LICM.h"
#include "llvm/Transforms/Scalar/LoopUnrollPass.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

namespace xteam {
namespace {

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

void foldValues(Function &F) {
  Optimiser().run(F, "instcombine<no-verify-fixpoint>");
}

/// `a = test ? b : c` on structs copies from a chosen pointer, which keeps all
/// three in memory. This copies on each side of the choice instead.
static void copyBeforeChoosing(MemCpyInst &Copy) {
  auto *Choice = dyn_cast<Instruction>(Copy.getRawSource());
  const auto *Bytes = dyn_cast<ConstantInt>(Copy.getLength());
  if (!isa_and_present<PHINode, SelectInst>(Choice) || !Bytes ||
      Copy.isVolatile() || Choice->getParent() != Copy.getParent() ||
      any_of(make_range(Copy.getParent()->begin(), Copy.getIterator()),
             [&](Instruction &I) {
               return Choice->comesBefore(&I) && I.mayHaveSideEffects();
             }))
    return;
  const Align Alignment = Copy.getSourceAlign().valueOrOne();
  Value *Chosen =
      createStackSlot(*Copy.getFunction(), Bytes->getZExtValue(), Alignment);
  IRBuilder<> B(&Copy);
  auto CopyFrom = [&](Value *Source) {
    B.CreateMemCpy(Chosen, Alignment, Source, Alignment, Copy.getLength());
  };
  if (auto *Select = dyn_cast<SelectInst>(Choice)) {
    emitIfElse(
        B, Select->getCondition(), [&] { CopyFrom(Select->getTrueValue()); },
        [&] { CopyFrom(Select->getFalseValue()); });
  } else {
    auto *Merge = cast<PHINode>(Choice);
    for (BasicBlock *From :
         SmallSetVector<BasicBlock *, 4>(from_range, Merge->blocks())) {
      Value *Source = Merge->getIncomingValueForBlock(From);
      B.SetInsertPoint(SplitBlockPredecessors(Merge->getParent(), From, "")
                           ->getTerminator());
      CopyFrom(Source);
    }
  }
  B.SetInsertPoint(&Copy);
  Copy.setSource(B.CreateAddrSpaceCast(Chosen, Choice->getType()));
}

void simplify(Function &F) {
  constexpr StringLiteral Round =
      "sroa<modify-cfg>,early-cse<memssa>,simplifycfg,"
      "instcombine<no-verify-fixpoint>,adce,loop(loop-deletion),simplifycfg";
  Optimiser().run(F, Round);
  for (MemCpyInst *Copy : allOf<MemCpyInst>(F))
    copyBeforeChoosing(*Copy);
  Optimiser().run(F, Round);
}

void hoistInvariants(Function &F) {
  Optimiser Passes;
  Passes.run(F, "early-cse");
  // A cap of zero stops LICM from promoting variables. Updates must stay in
  // memory, which is where later steps look for them.
  FunctionPassManager Hoister;
  Hoister.addPass(createFunctionToLoopPassAdaptor(
      LICMPass(SetLicmMssaOptCap, /*MssaNoAccForPromotionCap=*/0,
               /*AllowSpeculation=*/true),
      /*UseMemorySSA=*/true));
  Hoister.run(F, Passes.Functions);
  Passes.run(F, "instsimplify,loop-simplify");
}

/// The instructions that a short loop unrolls to; zero for any other.
static size_t unrolledSize(const Loop &L, ScalarEvolution &SE) {
  const unsigned Tests = SE.getSmallConstantTripCount(&L);
  size_t Size = 0;
  for (const BasicBlock *Block : L.blocks())
    Size += Tests * Block->size();
  // A loop that tests at its top tests once more than it runs.
  return L.isInnermost() && Tests <= policy::MaxUnrolledTrips + 1 &&
                 Size <= policy::MaxUnrolledInstructions
             ? Size
             : 0;
}

void unrollShortLoops(Function &F, function_ref<bool(const Loop &)> Wanted) {
  size_t Left = policy::UnrollBudget;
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
      const size_t Size = unrolledSize(*L, SE);
      if (Size == 0 || Size > Left || !Wanted(*L))
        continue;
      Left -= Size;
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
