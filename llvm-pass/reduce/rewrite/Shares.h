// Which iterations of a loop a thread takes: every so many from its own number
// on, or those that the loop's schedule names if the program may rely on it.

#ifndef XTEAM_REDUCE_REWRITE_SHARES_H
#define XTEAM_REDUCE_REWRITE_SHARES_H

#include "reduce/support/Kernel.h"
#include "reduce/support/Markers.h"

namespace xteam {

/// A thread takes the iterations `*Cursor`, `*Cursor + Step` and so on, below
/// `End`. Tiles take a run of iterations in place of each.
struct Share {
  llvm::Value *Cursor = nullptr;
  llvm::Value *Step = nullptr;
  llvm::Value *End = nullptr;

  /// Null unless the thread takes whole chunks of this size. `Step` then leads
  /// from the end of one to the start of the next, and `*Left` counts down
  /// within one.
  llvm::Value *Chunk = nullptr;
  llvm::Value *Left = nullptr;

  /// Whether this launch follows the loop's schedule.
  llvm::Value *IsScheduled = nullptr;

  /// Returns the cursor, and moves it to the thread's next iteration.
  llvm::Value *advance(llvm::IRBuilderBase &B) const;
};

/// Whether the program fixed the number of those who share the loop.
llvm::Value *emitIsLaunchFixed(const Kernel &K, llvm::IRBuilderBase &B,
                               const WorkLoop &Work);

/// Whether this launch must follow the loop's schedule.
llvm::Value *emitIsScheduled(const Kernel &K, llvm::IRBuilderBase &B,
                             const WorkLoop &Work);

/// Whether the loop's schedule is what it would get without one.
bool hasDefaultSchedule(const Kernel &K, const WorkLoop &Work);

/// Emits each loop's share before the loop, and replaces the markers that
/// repeat a region for each chunk.
llvm::SmallVector<Share> emitShares(Kernel &K, llvm::ArrayRef<WorkLoop> Loops);

} // namespace xteam

#endif
