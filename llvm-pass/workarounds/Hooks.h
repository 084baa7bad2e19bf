// The workarounds that must run right before or after one of LLVM's passes,
// where its pipelines have no extension point.

#ifndef XTEAM_WORKAROUNDS_HOOKS_H
#define XTEAM_WORKAROUNDS_HOOKS_H

#include "llvm/IR/Module.h"

namespace llvm {
class PassBuilder;
} // namespace llvm

namespace xteam::workarounds {

void installHooks(llvm::PassBuilder &Builder);

// What they call.

/// Whether OpenMPOpt must leave `F` alone.
bool isHiddenFromOpenMPOpt(llvm::Function &F, bool IsRecursive);
void hideFunctions(llvm::Module &M);
void revealFunctions(llvm::Module &M);
void freezeComparedValues(llvm::Function &F);
void thawComparedValues(llvm::Function &F);
void makeStackAccessesGeneric(llvm::Function &F);
void widenMemoryEffectsOf(llvm::Function &F);
bool keepConstantAddressesGenericIn(llvm::Function &F);

} // namespace xteam::workarounds

#endif
