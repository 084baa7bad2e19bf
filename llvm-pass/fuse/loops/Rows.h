// Each row goes to a group of threads whose width suits the length of the inner
// loop.

#ifndef XTEAM_FUSE_LOOPS_ROWS_H
#define XTEAM_FUSE_LOOPS_ROWS_H

#include "fuse/loops/Portions.h"

namespace xteam::fuse {

struct RowGroups {
  /// Where the width is kept.
  AllocaInst *Width = nullptr;
  /// The logarithm of the rows for each team. Null without a loop over rows.
  Value *ShareLog2 = nullptr;

  /// The row that is this team's `Nth`.
  Value *emitRow(IRBuilderBase &B, Value *Nth) const;
  /// Replaces the placeholders of groupWidth.
  void resolveWidths(Function &F) const;
};

/// Has each team measure one of its rows before the outer loop.
RowGroups chooseRowGroups(const Dealer &Deal, ArrayRef<LoopNest> Loops);

} // namespace xteam::fuse

#endif
