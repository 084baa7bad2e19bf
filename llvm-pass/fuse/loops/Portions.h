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
  /// Whether a launch may split rows among teams.
  bool SplitsRows;
  /// Whether each row's sums are staged in shared memory.
  bool StagesSums;
  /// Whether the program gives each row to a team, and not to a thread.
  bool RowsAreTeams;

  /// Whether the program fixed the number of those whom the loop is dealt to.
  Value *emitIsLaunchFixed(IRBuilderBase &B, const LoopNest &Nest) const;
  /// Whether this launch must follow the loop's schedule.
  Value *emitIsScheduled(IRBuilderBase &B, const LoopNest &Nest) const;

  /// Emits each loop's portion before the loop, and replaces the markers that
  /// repeat a region for each chunk.
  SmallVector<Portion> emitPortions(ArrayRef<LoopNest> Loops) const;
};

} // namespace xteam::fuse

#endif
