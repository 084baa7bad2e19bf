// If a function is known to touch only what its arguments point to, and
// OpenMPOpt finds that they point to globals, it concludes that a call touches
// nothing, and deletes it. This takes that knowledge away before it runs.

#include "repair/Repair.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace xteam;

static MemoryEffects widen(MemoryEffects Effects) {
  return Effects | MemoryEffects(Effects.getModRef(IRMemLocation::ArgMem));
}

PreservedAnalyses WidenEffectsPass::run(Function &F,
                                        FunctionAnalysisManager &) {
  if (!F.getParent()->getModuleFlag("openmp-device"))
    return PreservedAnalyses::all();
  if (F.hasFnAttribute(Attribute::Memory))
    F.setMemoryEffects(widen(F.getMemoryEffects()));
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<CallBase>(&I);
        Call && !isa<IntrinsicInst>(I) &&
        Call->getAttributes().hasFnAttr(Attribute::Memory))
      Call->setMemoryEffects(widen(Call->getAttributes().getMemoryEffects()));
  // What analyses have derived from the narrower effects is still true.
  return PreservedAnalyses::all();
}
