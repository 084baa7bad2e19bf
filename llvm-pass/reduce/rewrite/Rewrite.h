// The steps from the canonical form to a finished kernel, in their order.

#ifndef XTEAM_REDUCE_REWRITE_REWRITE_H
#define XTEAM_REDUCE_REWRITE_REWRITE_H

#include "Bins.h"
#include "reduce/recognise/Recognise.h"

namespace xteam {

/// Where a group repeats its team's code, lets only its first thread have side
/// effects.
llvm::Error guardSideEffects(Kernel &K, const Directives &Found);

/// Replaces the divisions of a loop's index, as `collapse` makes them.
void replaceDivisions(llvm::Function &F);

/// Lets neighbouring threads share a serial loop in the body that walks along a
/// row of memory, where its iterations are provably independent.
void shareInnerLoop(Kernel &K);

/// Turns the reduction markers into team and grid steps.
llvm::Error lowerReductions(Kernel &K, llvm::ArrayRef<Bins> All);

/// Gives small arrays constant indices, so that they can live in registers.
void indexSmallArraysStatically(llvm::Function &F);

/// Finds the arguments that hold only results, and lets their old values come
/// with the launch.
void carryResults(Kernel &K);

/// Gives each thread its iterations and removes the loop markers.
void scheduleLoops(Kernel &K);

/// Lets what the kernel only reads of a small argument come with the launch.
void carryInputs(Kernel &K);

/// Puts the working copy in the original's place, under a new name.
llvm::Function &replaceKernel(Kernel &K);

} // namespace xteam

#endif
