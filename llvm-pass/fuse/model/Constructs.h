// Where a kernel's constructs lie once they are all in one function. The blocks
// are valid until the kernel is first simplified.

#ifndef XTEAM_FUSE_MODEL_CONSTRUCTS_H
#define XTEAM_FUSE_MODEL_CONSTRUCTS_H

#include "fuse/model/Mapping.h"

namespace xteam::fuse {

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
  /// What its `if` and `num_threads` clauses allow; null without them.
  Value *ThreadLimit;
  /// It belongs to a `distribute parallel for`.
  bool IsCombined;
};

struct Constructs {
  /// As the directives say. Planning may turn Grid into GroupPerThread.
  Mapping Map = Mapping::Grid;
  SmallVector<Region> Regions;
  /// The code that merges a reduction's result into the original variables.
  SmallVector<BlockRange> ParallelMerges;
  std::optional<BlockRange> TeamsMerge;

  const Region *regionOf(const Instruction *I, const DominatorTree &DT) const {
    const auto *Found =
        find_if(Regions, [&](const Region &R) { return R.contains(I, DT); });
    return Found != Regions.end() ? Found : nullptr;
  }

  /// Whether one thread would run `I` for its team.
  bool isTeamCode(const Instruction *I, const DominatorTree &DT) const {
    return !regionOf(I, DT) || any_of(ParallelMerges, [&](BlockRange Merge) {
      return Merge.contains(I, DT);
    });
  }
};

} // namespace xteam::fuse

#endif
