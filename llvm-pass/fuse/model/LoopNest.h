// A worksharing loop, with all the loops that `collapse` has folded into it.
// Between recognition and emission it is three markers:
//
//   %loop = xteam.begin(level, trip count, thread limit, chunks, ...)
// header:
//   %i = xteam.next(%loop)              ; 0 <= %i < trip count
//   br xteam.more(%loop), body, exit
//
// A `distribute parallel for` whose teams have a chunk size runs its parallel
// region once for each chunk:
//
//   br xteam.again(), region, rest

#ifndef XTEAM_FUSE_MODEL_LOOPNEST_H
#define XTEAM_FUSE_MODEL_LOOPNEST_H

#include "LLVM.h"

namespace xteam::fuse {

/// To whom a loop's iterations are dealt out.
enum class Level : uint32_t {
  /// All threads of the grid: `distribute parallel for`.
  Grid,
  /// The groups that stand for the program's teams: `distribute`.
  Teams,
  /// The threads of one group: `for` inside `distribute`.
  Lanes,
  /// The threads of the last team, when they store the bins.
  Finish,
  /// One thread alone: a serial loop that is marked so that it gets tiles.
  Own,
};

/// The chunk sizes of a loop's `dist_schedule` and `schedule` clauses, in 64
/// bits. Each is a positive number, evenChunks, or null where the program names
/// no schedule that it could rely on.
struct Schedule {
  Value *OfTeams = nullptr;
  Value *OfThreads = nullptr;

  explicit operator bool() const { return OfTeams || OfThreads; }
};

/// For a static schedule without a chunk size, which gives each team or thread
/// one block of iterations.
Constant *evenChunks(LLVMContext &Context);
bool isEven(const Value *Chunk);

/// Whether a chunk size is given, and may be more than one.
bool mayExceedOne(const Value *Chunk);

/// The trip count of one loop of a nest: `Whole` over the product of the rest.
struct Extent {
  Value *Whole;
  SmallVector<Value *, 2> Divisors;
  /// What counts through it; null if the body does not compute that.
  Value *Index = nullptr;
};

/// The same after simplification, with the divisors multiplied. Both numbers
/// have 64 bits, and are zero if they have more than 31.
struct Dimension {
  Value *Whole, *Divisor;
  Instruction *Index;

  /// In 32 bits.
  Value *emitExtent(IRBuilderBase &B) const;
};

/// Reads the markers, so it stays valid while they do.
struct LoopNest {
  CallInst *Begin = nullptr;
  CallInst *Next = nullptr;
  CallInst *More = nullptr;
  /// An optional marker in the body, which keeps the dimensions alive.
  CallInst *Dimensions = nullptr;

  Level level() const;
  void setLevel(Level Among) const;
  bool isOuter() const {
    return level() == Level::Grid || level() == Level::Teams;
  }
  Value *tripCount() const;
  /// The trip count, or for a loop over one chunk of a row that of all chunks.
  Value *wholeLength() const;
  void setWholeLength(Value *Trips) const;
  void setTripCount(Value *Trips) const;
  /// How many threads of a team may take part, as an unsigned number.
  Value *threadLimit() const;
  bool hasThreadLimit() const;
  /// Null removes it.
  void setThreadLimit(Value *Limit) const;
  Schedule schedule() const;
  void setSchedule(Schedule Chunks) const;

  /// Null if the body never completes.
  Loop *loop(const LoopInfo &LI) const;
  bool contains(const Instruction *I, const LoopInfo &LI) const;

  /// The divisions that take the index apart into those of the nest's loops.
  /// Only divisors that have been hoisted out of `L` count.
  SmallVector<Instruction *> splits(const Loop &L) const;
  /// As those divisions show them, the outermost first.
  SmallVector<Extent> extents(const Loop &L) const;

  /// Adds the marker for them, if there are several.
  void markDimensions(const Loop &L, const DominatorTree &DT) const;
  /// Removes that marker. Any other LoopNest for this loop is then invalid.
  SmallVector<Dimension> takeDimensions();

  void eraseMarkers() const;
};

/// Puts the markers before the terminators of `Preheader` and `Header`, and
/// makes `More` the condition of the latter. `ThreadLimit` may be null.
LoopNest markLoop(BasicBlock *Preheader, BasicBlock *Header, Level Among,
                  Value *TripCount, Type *IndexType, Value *ThreadLimit);

/// Inserts an empty loop at the builder, which it leaves in the body.
LoopNest createLoop(IRBuilderBase &B, Level Among, Value *TripCount,
                    Type *IndexType, Value *ThreadLimit);

SmallVector<LoopNest> findLoops(Function &F);

bool isInAny(ArrayRef<LoopNest> Loops, const Instruction *I,
             const LoopInfo &LI);

/// Keeps LLVM from vectorising or unrolling the loop that `Backedge` closes,
/// which it would do in another way for each target.
void forbidReordering(Instruction &Backedge);

/// Makes the code from `First` up to `End` run once per chunk of its team.
void repeatForEachChunk(BasicBlock *First, Instruction *End);

/// The markers that ask whether the team has another chunk.
SmallVector<CallInst *> findChunkRepeats(Function &F);

} // namespace xteam::fuse

#endif
