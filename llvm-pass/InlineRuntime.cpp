// The link's own inliner comes too late: too few passes follow it to unroll the
// loops over a record's words and keep the record in registers.

#include "InlineRuntime.h"

#include "reduce/support/Calls.h"
#include "reduce/support/Simplify.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;

namespace xteam {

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

PreservedAnalyses InlineRuntimePass::run(Module &M,
                                         ModuleAnalysisManager &Analyses) {
  auto &PerFunction =
      Analyses.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  bool Changed = false;
  for (Function &F : M) {
    if (F.getName().starts_with(RuntimePrefix) || !inlineOneLevel(F))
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
  }
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}

} // namespace xteam
