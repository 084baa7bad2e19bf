// Flattens a kernel into one function whose loops and reductions are markers,
// or says why it cannot. No later step knows the language.

#ifndef XTEAM_FUSE_RECOGNISE_RECOGNISE_H
#define XTEAM_FUSE_RECOGNISE_RECOGNISE_H

#include "fuse/model/Constructs.h"
#include "fuse/model/Kernel.h"
#include "fuse/model/LoopNest.h"

namespace xteam::fuse {

Expected<Constructs> recognise(const Kernel &K, Reading As);

/// Their only readers were the calls that have become markers. Left in, they
/// would count as the body asking for its thread.
void removeUnusedQueries(Function &F);

// Its steps.

/// What the `for` half of clang's combined loop takes from `distribute`.
struct DistributeHalf {
  /// The team's flag for the last iteration.
  Value *IsLast = nullptr;
  /// As in Schedule.
  Value *Chunk = nullptr;
};

/// By the calls that open their parallel regions.
using CombinedLoops = SmallDenseMap<CallInst *, DistributeHalf>;

/// Under `simd if`, clang emits a loop twice, with one index variable. The
/// iterations are independent either way, so one version will do.
void dropLoopVersions(Function &F);

/// Marks clang's `distribute` loops, and returns those that are combined ones.
Expected<CombinedLoops> markDistributeLoops(Function &F, bool HasDistSchedule);

/// Marks clang's `for` loops in one region.
Error markForLoops(Function &F, const Region &Within, DistributeHalf Around);

/// Marks flang's loops of one level, and inlines their bodies. Returns whether
/// there were any.
Expected<bool> markCallbackLoops(Function &F, Level Among, Constructs &Found);

/// Inlines the regions that `F` opens, and marks their loops.
Error markRegions(Function &F, const CombinedLoops &Combined,
                  Constructs &Found);

/// Makes a `distribute` loop of a combined one, and regions of those in it.
Error markNestedRegions(Function &F, Constructs &Found);

/// Globalises a team's variables as clang does in generic kernels. SPMD kernels
/// and flang keep them on the stack.
void globaliseTeamVariables(Function &F);

Error markReductions(Function &F, Constructs &Found);

/// Flang passes an array item as a descriptor. This makes the data the item.
Error unwrapDescriptors(Function &F);

} // namespace xteam::fuse

#endif
