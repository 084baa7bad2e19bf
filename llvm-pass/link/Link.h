// The passes of the device link, which see the whole program and the runtime.
// Each says whether it changed the module.

#ifndef XTEAM_LINK_LINK_H
#define XTEAM_LINK_LINK_H

#include "support/Pipeline.h"

namespace xteam::link {

bool adaptStockObjects(llvm::Module &M);
bool inlineRuntime(llvm::Module &M, const PassContext &Context);
bool bypassAliases(llvm::Module &M);
bool awaitRoundsFirst(llvm::Module &M);
bool optimiseGenericKernels(llvm::Module &M, const PassContext &Context);
bool inlineOpenMP(llvm::Module &M, const PassContext &Context);
bool answerQueries(llvm::Module &M, const PassContext &Context);
bool inlineUnoptimised(llvm::Module &M, const PassContext &Context);
bool reserveStack(llvm::Module &M);

} // namespace xteam::link

#endif
