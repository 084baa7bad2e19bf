// Which iterations of a loop a thread takes: every so many from its own number
// on, or those that the loop's schedule names if the program may rely on it.

#ifndef XTEAM_FUSE_LOOPS_PORTIONS_H
#define XTEAM_FUSE_LOOPS_PORTIONS_H

#include "fuse/model/Facts.h"
#include "fuse/model/Kernel.h"
#include "fuse/model/LoopNest.h"
#include "fuse/model/Mapping.h"

namespace xteam::fuse {

/// A thread takes the iterations `*Cursor`, `*Cursor + Step` and so on, below
/// `End`. Tiles take a run of iterations in place of each.
struct Portion {
  Value *Cursor = nullptr;
  Value *Step = nullptr;
  Value *End = nullptr;
  /// Null unless the thread takes whole chunks of this size. `Step` then leads
  /// from the end of one to the start of the next, and `*Left` counts down
  /// within one.
  Value *Chunk = nullptr;
  Value *Left = nullptr;
  /// Whether this launch follows the loop's schedule.
  Value *IsScheduled = nullptr;

  /// Returns the cursor, and moves it to the thread's next iteration.
  Value *advance(IRBuilderBase &B) const;
};

/// Deals out the iterations of one kernel's loops.
struct Dealer {
  const Kernel &K;
  const Facts &Known;
  Mapping Map;

  /// Whether the program fixed the number of those whom the loop is dealt to.
  Value *emitIsLaunchFixed(IRBuilderBase &B, const LoopNest &Nest) const;
  /// Whether this launch must follow the loop's schedule.
  Value *emitIsScheduled(IRBuilderBase &B, const LoopNest &Nest) const;

  /// Emits each loop's portion before the loop, and replaces the markers that
  /// repeat a region for each chunk.
  SmallVector<Portion> emitPortions(ArrayRef<LoopNest> Loops) const;
};

// Each row goes to a group of threads whose width suits the row's length.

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
