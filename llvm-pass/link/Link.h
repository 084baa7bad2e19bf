// The passes of the device link, which see the whole program and the runtime.

#ifndef XTEAM_LINK_LINK_H
#define XTEAM_LINK_LINK_H

#include "support/Pipeline.h"
#include "llvm/Transforms/Utils/Cloning.h"

namespace xteam::link {

void adaptStockObjects(Module &M);
void inlineRuntime(Module &M, const PassContext &Context);
void bypassAliases(Module &M);
void awaitRoundsFirst(Module &M);
void optimiseGenericKernels(Module &M, const PassContext &Context);
void inlineOpenMP(Module &M, const PassContext &Context);
void answerQueries(Module &M, const PassContext &Context);
void inlineUnoptimised(Module &M, const PassContext &Context);
void reserveStack(Module &M);

/// Inlines the calls in `F` of the always-inlined functions that `IsWanted`
/// accepts, and those that this brings in. Returns whether there were any.
inline bool inlineAll(Function &F,
                      function_ref<bool(const Function &)> IsWanted) {
  bool Changed = false;
  for (CallInst *Call : findCalls(F, IsWanted)) {
    InlineFunctionInfo Info;
    if (Call->hasFnAttr(Attribute::AlwaysInline) &&
        !Call->getCalledFunction()->isDeclaration())
      Changed |= InlineFunction(*Call, Info).isSuccess();
  }
  if (Changed)
    inlineAll(F, IsWanted);
  return Changed;
}

} // namespace xteam::link

#endif
