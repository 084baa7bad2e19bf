// The link's own inliner comes too late: too few passes follow it to unroll the
// loops over a record's words and keep the record in registers.

#include "InlineRuntime.h"

#include "reduce/rewrite/SmallArrays.h"
#include "reduce/support/Calls.h"
#include "reduce/support/Simplify.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ReplaceConstant.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;

namespace xteam {

/// The variable of `team_scratch` in xteam/detail/team.hpp.
constexpr StringLiteral ScratchName =
    "_ZZN5xteam6detail12team_scratchEvE7scratch";

/// The tree has a dozen levels, each of which would get a copy of the combiner.
/// That pays only for a record that fits in registers, and a short combiner.
static void keepLargeCombinersApart(Function &F) {
  constexpr unsigned WordsArgument = 2, CombinerArgument = 3;
  constexpr unsigned MaxWords = MaxRegisterBytes / sizeof(uint32_t);
  constexpr unsigned MaxInstructions = 600;
  for (CallInst *Step : callsTo(F, "__xteam_reduce_g")) {
    const auto *Words =
        dyn_cast<ConstantInt>(Step->getArgOperand(WordsArgument));
    auto *Combiner = dyn_cast<Function>(Step->getArgOperand(CombinerArgument));
    if (!Words || !Combiner ||
        (Words->getZExtValue() <= MaxWords &&
         Combiner->getInstructionCount() <= MaxInstructions))
      continue;
    Combiner->removeFnAttr(Attribute::AlwaysInline);
    Combiner->addFnAttr(Attribute::NoInline);
  }
}

static bool inlineOneLevel(Function &F) {
  bool Changed = false;
  for (CallInst *Call : callsTo(F, RuntimePrefix)) {
    InlineFunctionInfo Info;
    if (Call->hasFnAttr(Attribute::AlwaysInline) &&
        !Call->getCalledFunction()->isDeclaration())
      Changed |= InlineFunction(*Call, Info).isSuccess();
  }
  return Changed;
}

/// For each function that uses a variable, OpenMPOpt visits all others that do.
/// No value stays in the team's scratch, so each kernel can have its own.
static void giveOwnScratch(Function &F) {
  Module &M = *F.getParent();
  GlobalVariable *Common = M.getNamedGlobal(ScratchName);
  if (!Common)
    return;
  convertUsersOfConstantsToInstructions(Common, &F);
  auto *Own = new GlobalVariable(
      M, Common->getValueType(), /*isConstant=*/false,
      GlobalValue::InternalLinkage, Common->getInitializer(), "xteam_scratch",
      nullptr, GlobalValue::NotThreadLocal, Common->getAddressSpace());
  Own->setAlignment(Common->getAlign());
  Common->replaceUsesWithIf(Own, [&](Use &U) {
    const auto *I = dyn_cast<Instruction>(U.getUser());
    return I && I->getFunction() == &F;
  });
}

PreservedAnalyses InlineRuntimePass::run(Module &M,
                                         ModuleAnalysisManager &Analyses) {
  auto &PerFunction =
      Analyses.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  bool Changed = false;
  for (Function &F : M) {
    if (F.getName().starts_with(RuntimePrefix))
      continue;
    keepLargeCombinersApart(F);
    if (!inlineOneLevel(F))
      continue;
    Changed = true;
    while (inlineOneLevel(F))
      ;
    if (F.hasOptNone())
      continue;
    simplify(F);
    unrollShortLoops(F, [](const Loop &L) {
      return !(hasUnrollTransformation(&L) & TM_Disable);
    });
    PerFunction.invalidate(F, PreservedAnalyses::none());
    Simplify.run(F, PerFunction);
    if (F.hasKernelCallingConv())
      giveOwnScratch(F);
  }
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}

} // namespace xteam
