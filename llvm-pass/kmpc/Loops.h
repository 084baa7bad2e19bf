// The worksharing loops of both compilers, as they are before any optimisation.

#ifndef XTEAM_KMPC_LOOPS_H
#define XTEAM_KMPC_LOOPS_H

#include "kmpc/Parallel.h"
#include "llvm/Frontend/OpenMP/OMPConstants.h"

namespace xteam::kmpc {

/// The call that starts one of clang's loops, or one of flang's on the host:
///
///   init(&is_last, &lower, &upper, &stride)
///   for (each chunk)                               // some schedules only
///     for (index = lower; index <= upper; index += 1 or stride) body
///
/// Without the call, the one chunk is the whole loop.
struct LoopStart
    : CallView<LoopStart, Fn::DistributeInit, Fn::ForInit, Fn::DispatchInit> {
  bool isDistribute() const { return isCall(Call, Fn::DistributeInit); }
  /// A dynamic loop fetches each of its chunks from the runtime.
  bool isDynamic() const { return isCall(Call, Fn::DispatchInit); }
  /// The call that does so. Null in an unfamiliar form.
  CallInst *fetch() const;

  /// Where the runtime says whether this thread or team has the last iteration,
  /// and where it puts the first index of a chunk.
  Value *lastFlag() const;
  Value *lowerBound() const;
  /// The last index of the whole loop, for a builder before the call.
  Value *emitLastIndex(IRBuilderBase &B) const;

  Use &chunk() const { return operand(isDynamic() ? 6 : 8); }
  /// Clang's default for the teams of a combined loop.
  bool hasChunkOfTeamSize() const;
  Type *indexType() const { return chunk()->getType(); }
  bool hasSignedIndex() const { return !calleeName(*Call).ends_with("u"); }

  /// Without the modifier `monotonic` or `nonmonotonic`.
  omp::OMPScheduleType schedule() const;
  bool hasModifier() const { return schedule() != scheduleWithModifier(); }

private:
  omp::OMPScheduleType scheduleWithModifier() const;
};

/// A loop that steps an index through one chunk.
struct IndexLoop {
  Value *Index;
  BasicBlock *Preheader, *Header;
  /// The `distribute` half of a combined loop has no index loop of its own. It
  /// steps from chunk to chunk, and hands each to this region.
  CallInst *ChunkRegion;
};

struct LoopsOfStart {
  /// Two under `simd if`, and otherwise one.
  SmallVector<IndexLoop, 2> Indexed;
  /// The loops that go from one chunk to the next.
  SmallSetVector<Loop *, 2> OverChunks;
};

/// Nothing in an unfamiliar form.
std::optional<LoopsOfStart>
findLoopsOf(LoopStart Start, const DominatorTree &DT, const LoopInfo &LI);

/// The one way out of `L` that does not end the program, or null.
BasicBlock *exitOf(const Loop &L);

/// One of flang's loops on a device. The runtime calls the body with each
/// iteration's number and a pointer to its variables.
struct CallbackLoop : CallView<CallbackLoop, Fn::DistributeForLoop,
                               Fn::DistributeLoop, Fn::ForLoop> {
  /// Null in an unfamiliar form.
  Function *body() const { return dyn_cast<Function>(operand(1)); }
  Value *variables() const { return operand(2); }
  Value *tripCount() const { return operand(3); }

  /// Null unless the loop is shared among teams, or among threads. A chunk size
  /// of zero leaves the choice open.
  Use *teamChunk() const;
  Use *threadChunk() const;
};

} // namespace xteam::kmpc

#endif
