// Inlines the runtime functions that take sizes and combiners as arguments, so
// that those become constants. The link's own inliner comes too late: too few
// passes follow it to unroll the loops over a record's words and keep the
// record in registers.

#include "link/Link.h"

#include "support/Emit.h"
#include "support/OwnCalls.h"
#include "support/Policy.h"
#include "support/Simplify.h"
#include "llvm/IR/ReplaceConstant.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

namespace xteam::link {

/// The variable of `team_scratch` in xteam/detail/team.hpp.
static constexpr StringLiteral ScratchName =
    "_ZZN5xteam6detail12team_scratchEvE7scratch";

/// Copies of a combiner pay only if it is short, and its record in registers.
static void keepLargeCombinersApart(Function &F) {
  // See XTEAM_RECORD in Runtime.def.
  constexpr unsigned WordsOperand = 2, CombinerOperand = 3;
  for (CallInst *Step : callsTo(F, {Runtime::ReduceGroup, Runtime::ReduceGroups,
                                    Runtime::ReduceGrid})) {
    const auto *Words =
        dyn_cast<ConstantInt>(Step->getArgOperand(WordsOperand));
    auto *Combiner = dyn_cast<Function>(Step->getArgOperand(CombinerOperand));
    if (!Words || !Combiner ||
        (Words->getZExtValue() * abi::WordBytes <= policy::MaxRegisterBytes &&
         Combiner->getInstructionCount() <= policy::MaxInlinedCombinerSize))
      continue;
    Combiner->removeFnAttr(Attribute::AlwaysInline);
    Combiner->addFnAttr(Attribute::NoInline);
  }
}

/// For each function that uses a variable, OpenMPOpt visits all others that do.
/// No value stays in the team's scratch, so each kernel can have its own.
static void giveOwnScratch(Function &Kernel) {
  GlobalVariable *Common = Kernel.getParent()->getNamedGlobal(ScratchName);
  if (!Common)
    return;
  convertUsersOfConstantsToInstructions(Common, &Kernel);
  GlobalVariable *Own =
      createSharedVariable(*Kernel.getParent(), Common->getValueType(),
                           Common->getAlign().valueOrOne(), "xteam_scratch");
  Own->setInitializer(Common->getInitializer());
  Common->replaceUsesWithIf(Own, [&](Use &U) {
    const auto *I = dyn_cast<Instruction>(U.getUser());
    return I && I->getFunction() == &Kernel;
  });
}

void inlineRuntime(Module &M, const PassContext &Context) {
  auto &PerFunction =
      Context.Analyses.getResult<FunctionAnalysisManagerModuleProxy>(M)
          .getManager();
  FunctionPassManager Optimise =
      Context.Builder.buildFunctionSimplificationPipeline(
          OptimizationLevel::O3, ThinOrFullLTOPhase::FullLTOPostLink);
  for (Function &F : M) {
    if (isOwnFunction(F))
      continue;
    keepLargeCombinersApart(F);
    if (!inlineAll(F, isOwnFunction))
      continue;
    if (F.hasOptNone())
      continue;

    simplify(F);
    unrollShortLoops(F, [](const Loop &L) {
      return !(hasUnrollTransformation(&L) & TM_Disable);
    });
    PerFunction.invalidate(F, PreservedAnalyses::none());
    Optimise.run(F, PerFunction);
    if (F.hasKernelCallingConv())
      giveOwnScratch(F);
  }
}

} // namespace xteam::link
