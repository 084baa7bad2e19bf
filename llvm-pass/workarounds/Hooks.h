// The workarounds that must run right before or after one of LLVM's passes,
// where its pipelines have no extension point.

#ifndef XTEAM_WORKAROUNDS_HOOKS_H
#define XTEAM_WORKAROUNDS_HOOKS_H

#include "support/Pipeline.h"

namespace xteam::workarounds {

void installHooks(PassBuilder &Builder);

// What they call.

/// Whether OpenMPOpt must leave `F` alone.
bool isHiddenFromOpenMPOpt(Function &F, bool IsRecursive);
void hideFunctions(Module &M);
void revealFunctions(Module &M);
void freezeComparedValues(Function &F);
void thawComparedValues(Function &F);
void makeStackAccessesGeneric(Function &F);
void widenMemoryEffectsOf(Function &F);
void keepConstantAddressesGenericIn(Function &F);

} // namespace xteam::workarounds

#endif
