// Each row goes to a group of threads whose width suits the row's length.

#ifndef XTEAM_FUSE_LOOPS_ROWS_H
#define XTEAM_FUSE_LOOPS_ROWS_H

#include "fuse/loops/LoopPlan.h"

namespace xteam::fuse {

class RowGroups {
public:
  /// Has each team measure one of its rows before the outer loop, and notes in
  /// `Plan` what the host can know of them.
  RowGroups(const Dealer &Deal, ArrayRef<LoopNest> Loops, LoopPlan &Plan);

  /// The row that is this team's `Nth`.
  Value *emitRow(IRBuilderBase &B, Value *Nth) const;
  /// Replaces the placeholders of groupWidth and rowParts. The plan is
  /// complete.
  void resolve(const LoopPlan &Plan) const;

private:
  Value *sampleLength(IRBuilderBase &B, const LoopNest &Outer,
                      const LoopNest *Inner) const;

  const Dealer &Deal;
  /// Where the group's width and the teams for each row are kept.
  AllocaInst *Width, *Parts;
  /// The logarithm of the consecutive rows that a team takes.
  Value *ChunkLog2 = nullptr;
  /// The call that chooses the width, if any.
  CallInst *Choice = nullptr;
};

} // namespace xteam::fuse

#endif
