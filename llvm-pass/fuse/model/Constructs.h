// Where a kernel's constructs lie once they are all in one function. The blocks
// are valid until the kernel is first simplified.

#ifndef XTEAM_FUSE_MODEL_CONSTRUCTS_H
#define XTEAM_FUSE_MODEL_CONSTRUCTS_H

#include "fuse/model/Mapping.h"

namespace xteam::fuse {

/// The ways to read a kernel, in the order in which they are tried.
enum class Reading {
  /// As loops, whose iterations may go to other threads than the compiler's.
  Regrouped,
  /// As a program for each thread of each team.
  AsWritten,
};

/// The blocks from `Entry` up to `Exit`.
struct BlockRange {
  BasicBlock *Entry;
  BasicBlock *Exit;

  bool contains(const Instruction *I, const DominatorTree &DT) const {
    return DT.dominates(Entry, I->getParent()) &&
           !DT.dominates(Exit, I->getParent());
  }
};

/// An inlined parallel region.
struct Region : BlockRange {
  /// A marker that holds what its `if` and `num_threads` clauses allow; null
  /// without them.
  CallInst *Limit;
  /// It belongs to a `distribute parallel for`.
  bool IsCombined;

  Value *threadLimit() const {
    return Limit ? Limit->getArgOperand(0) : nullptr;
  }
};

struct Constructs {
  /// As the directives say. Planning may turn Grid into GroupPerThread.
  Mapping Map = Mapping::Grid;
  SmallVector<Region> Regions;
  /// They lie in a `distribute parallel for`, whose threads count as teams.
  bool RegionsAreNested = false;
  /// Of the team's variables that have moved to shared memory.
  uint64_t SharedBytes = 0;
  /// Each group of MaxLanesPerRow has its own copy of them.
  bool GroupsHaveVariables = false;
  /// The code that merges a reduction's result into the original variables.
  SmallVector<BlockRange> ParallelMerges;
  std::optional<BlockRange> TeamsMerge;

  const Region *regionOf(const Instruction *I, const DominatorTree &DT) const {
    const auto *Found =
        find_if(Regions, [&](const Region &R) { return R.contains(I, DT); });
    return Found != Regions.end() ? Found : nullptr;
  }

  bool isMerge(const Instruction *I, const DominatorTree &DT) const {
    const auto Holds = [&](BlockRange Merge) { return Merge.contains(I, DT); };
    return any_of(ParallelMerges, Holds) || (TeamsMerge && Holds(*TeamsMerge));
  }

  /// Whether one thread would run `I` for its team.
  bool isTeamCode(const Instruction *I, const DominatorTree &DT) const {
    return !regionOf(I, DT) || isMerge(I, DT);
  }
};

} // namespace xteam::fuse

#endif
