// The passes of the device link, which see the whole program and the runtime.
// Each says whether it changed the module.

#ifndef XTEAM_LINK_LINK_H
#define XTEAM_LINK_LINK_H

#include "support/Pipeline.h"

namespace xteam::link {

bool adaptStockObjects(Module &M);
bool inlineRuntime(Module &M, const PassContext &Context);
bool bypassAliases(Module &M);
bool awaitRoundsFirst(Module &M);
bool optimiseGenericKernels(Module &M, const PassContext &Context);
bool inlineOpenMP(Module &M, const PassContext &Context);
bool answerQueries(Module &M, const PassContext &Context);
bool inlineUnoptimised(Module &M, const PassContext &Context);
bool reserveStack(Module &M);

} // namespace xteam::link

#endif
