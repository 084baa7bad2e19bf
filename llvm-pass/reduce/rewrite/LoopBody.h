// What several iterations of a loop can do in step, before each finishes its
// body in turn. Iterations of a parallel loop are independent, so only the
// order within one, and that of a thread's private state, must be kept.

#ifndef XTEAM_REDUCE_REWRITE_LOOPBODY_H
#define XTEAM_REDUCE_REWRITE_LOOPBODY_H

#include "reduce/support/Markers.h"
#include "reduce/support/Memory.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Dominators.h"

namespace xteam {

/// Loads, or stores, that together walk through memory without a gap.
struct Stream {
  /// By address.
  llvm::SmallVector<llvm::Instruction *, 2> Members;
  /// Bytes from one iteration to the next.
  int64_t Stride;
};

struct Guard {
  llvm::Value *Condition;
  bool RunsIf;
};

struct LoopBody {
  /// The header first. Blocks that end the program are included.
  llvm::SmallVector<llvm::BasicBlock *> Blocks;
  /// Both are in program order.
  llvm::SetVector<llvm::Instruction *> Invariant, InStep;
  /// The loads in step that run only on one side of a branch.
  llvm::SmallDenseMap<llvm::Instruction *, Guard> Guards;
  llvm::SmallVector<Stream> Streams;

  /// Consecutive iterations that a thread should take at a time.
  unsigned Width = 1;
  unsigned BytesLoadedInStep = 0;
  /// Of those, one access to each array; the others probably hit the cache.
  unsigned FreshBytes = 0;
  unsigned Bytes = 0;
  unsigned Work = 0;
  unsigned Registers = 0;
  /// The code that its long calls become, in multiples of an exponential's.
  unsigned CallBulk = 0;
  /// It can be copied, and has no inner loop.
  bool CanInterleave = false;
};

/// The loop must carry no phi. What `SafeBlocks` load may be loaded whenever
/// the branch to them is reached.
LoopBody
analyseBody(const WorkLoop &Work, const llvm::Loop &L,
            const llvm::DominatorTree &DT, const MemoryReach &Memory,
            const llvm::SmallPtrSetImpl<const llvm::BasicBlock *> &SafeBlocks);

/// Sets the streams and the width, given all accesses to shared memory.
void findStreams(LoopBody &Body, const llvm::Instruction *Index,
                 llvm::ArrayRef<llvm::Instruction *> SharedAccesses);

} // namespace xteam

#endif
