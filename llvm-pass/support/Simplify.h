// LLVM's own clean-ups, run on one function. They know no target, so that all
// targets get the same loop and with it the same order of combination.

#ifndef XTEAM_SUPPORT_SIMPLIFY_H
#define XTEAM_SUPPORT_SIMPLIFY_H

#include "llvm/ADT/STLFunctionalExtras.h"

namespace llvm {
class Function;
class Loop;
} // namespace llvm

namespace xteam {

/// Puts variables in registers and leaves the blocks as they are.
void promoteVariables(llvm::Function &F);

/// Combines instructions and leaves the blocks as they are.
void foldValues(llvm::Function &F);

void simplify(llvm::Function &F);

/// Merges equal values and moves what it can out of loops, and gives each a
/// preheader and one latch.
void hoistInvariants(llvm::Function &F);

/// Fully unrolls the short loops with a constant trip count that `Wanted`
/// accepts, and simplifies.
void unrollShortLoops(llvm::Function &F,
                      llvm::function_ref<bool(const llvm::Loop &)> Wanted);

} // namespace xteam

#endif
