// LLVM's inlining and clean-ups, run on one function. They know no target, so
// that all targets get the same loop and with it the same order of combination.

#ifndef XTEAM_SUPPORT_SIMPLIFY_H
#define XTEAM_SUPPORT_SIMPLIFY_H

#include "LLVM.h"

namespace xteam {

/// Inlines what `F` calls, transitively. It leaves maths, recursion, `noinline`
/// functions, and what would take long to compile or enlarge the stack.
void inlineCallees(Function &F);

/// Puts variables in registers and leaves the blocks as they are.
void promoteVariables(Function &F);

/// Combines instructions and leaves the blocks as they are.
void foldValues(Function &F);

void simplify(Function &F);

/// Merges equal values and moves what it can out of loops, and gives each a
/// preheader and one latch.
void hoistInvariants(Function &F);

/// Fully unrolls the short loops with a constant trip count that `Wanted`
/// accepts, and simplifies.
void unrollShortLoops(Function &F, function_ref<bool(const Loop &)> Wanted);

} // namespace xteam

#endif
