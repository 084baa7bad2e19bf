// Inlines the runtime's functions into their callers, ahead of LLVM's inliner.

#ifndef XTEAM_LINK_INLINE_H
#define XTEAM_LINK_INLINE_H

#include "kmpc/Functions.h"
#include "llvm/Transforms/Utils/Cloning.h"

namespace xteam::link {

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
