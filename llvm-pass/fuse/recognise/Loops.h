// Replaces the loops of both compilers by the markers of LoopNest.h.

#ifndef XTEAM_FUSE_RECOGNISE_LOOPS_H
#define XTEAM_FUSE_RECOGNISE_LOOPS_H

#include "fuse/model/Constructs.h"
#include "fuse/model/LoopNest.h"
#include "llvm/Support/Error.h"

namespace xteam::fuse {

/// What the `distribute` half of clang's combined loop leaves to its `for`
/// half.
struct DistributeHalf {
  /// The team's flag for the last iteration.
  llvm::Value *IsLast = nullptr;
  /// As in Schedule.
  llvm::Value *Chunk = nullptr;
};

/// By the calls that open their parallel regions.
using CombinedLoops = llvm::SmallDenseMap<llvm::CallInst *, DistributeHalf>;

/// Marks clang's `distribute` loops, and returns those that are combined ones.
llvm::Expected<CombinedLoops> markDistributeLoops(llvm::Function &F,
                                                  bool HasDistSchedule);

/// Marks clang's `for` loops in one region.
llvm::Error markForLoops(llvm::Function &F, const Region &Within,
                         DistributeHalf Around);

/// Marks flang's loops of one level, and inlines their bodies. Returns whether
/// there were any.
llvm::Expected<bool> markCallbackLoops(llvm::Function &F, Level Among,
                                       Constructs &Found);

/// Flang keeps a team's variables on the stack. This globalises them, as clang
/// does.
void globaliseTeamVariables(llvm::Function &F);

} // namespace xteam::fuse

#endif
