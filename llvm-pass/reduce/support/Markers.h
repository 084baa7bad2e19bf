// The canonical form between recognising a kernel and rewriting it. Its loops
// and reductions are opaque calls, which LLVM's simplifications leave in place:
//
//   %loop = xteam.begin(level, trip count, thread limit, two chunk sizes)
// header:
//   %i = xteam.next(%loop)              ; 0 <= %i < trip count
//   br xteam.more(%loop), body, exit
//
//   %has.result = xteam.reduce(scope, combiner, item, item, ...)
//
// A `distribute parallel for` whose teams have a chunk size runs its parallel
// region once for each chunk:
//
//   br xteam.again(), region, rest

#ifndef XTEAM_REDUCE_SUPPORT_MARKERS_H
#define XTEAM_REDUCE_SUPPORT_MARKERS_H

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/IRBuilder.h"

namespace xteam {

/// Who shares a loop's iterations.
enum class Level : uint32_t {
  /// All threads of the grid: `distribute parallel for`.
  Grid,
  /// The groups that stand for the program's teams: `distribute`.
  Teams,
  /// The threads of one group: `for` inside `distribute`.
  Lanes,
  /// The threads of the last team, when they store the bins.
  Finish,
};

/// The chunk sizes of a loop's `dist_schedule` and `schedule` clauses, in 64
/// bits. Each is a positive number, the constant abi::EvenChunks, or null where
/// the program names no schedule that it could rely on.
struct Schedule {
  llvm::Value *OfTeams = nullptr;
  llvm::Value *OfThreads = nullptr;

  explicit operator bool() const { return OfTeams || OfThreads; }
};

/// For a static schedule without a chunk size, which gives each team or thread
/// one block of iterations.
llvm::Constant *evenChunks(llvm::LLVMContext &Context);
bool isEven(const llvm::Value *Chunk);
/// Whether a chunk size is given, and may be more than one.
bool mayExceedOne(const llvm::Value *Chunk);

struct WorkLoop {
  llvm::CallInst *Begin = nullptr;
  llvm::CallInst *Next = nullptr;
  llvm::CallInst *More = nullptr;

  Level level() const;
  void setLevel(Level Sharing) const;
  bool isOuter() const {
    return level() == Level::Grid || level() == Level::Teams;
  }
  llvm::Value *tripCount() const { return Begin->getArgOperand(1); }
  /// How many threads of a team may take part, as an unsigned number.
  llvm::Value *threadLimit() const { return Begin->getArgOperand(2); }
  Schedule schedule() const;
  void setSchedule(Schedule Chunks) const;
  /// Null if the body never completes.
  llvm::Loop *loop(const llvm::LoopInfo &LI) const;
  bool contains(const llvm::Instruction *I, const llvm::LoopInfo &LI) const;
};

/// Puts the markers before the terminators of `Preheader` and `Header`, and
/// makes `More` the condition of the latter. `ThreadLimit` may be null.
WorkLoop markLoop(llvm::BasicBlock *Preheader, llvm::BasicBlock *Header,
                  Level Sharing, llvm::Value *TripCount, llvm::Type *IndexType,
                  llvm::Value *ThreadLimit);

/// Inserts an empty loop at the builder, which it leaves in the body.
WorkLoop createLoop(llvm::IRBuilderBase &B, Level Sharing,
                    llvm::Value *TripCount, llvm::Type *IndexType,
                    llvm::Value *ThreadLimit);

llvm::SmallVector<WorkLoop> findLoops(llvm::Function &F);

/// Makes the code from `First` up to `End` run once for each of a team's
/// chunks.
void repeatForEachChunk(llvm::BasicBlock *First, llvm::Instruction *End);

/// The markers that ask whether the team has another chunk.
llvm::SmallVector<llvm::CallInst *> findChunkRepeats(llvm::Function &F);

enum class Scope : uint32_t {
  Parallel,
  Teams,
  /// Over a group, whose threads all get the result.
  Lanes,
};

struct Reduction {
  llvm::CallInst *Call = nullptr;

  Scope scope() const;
  /// Takes two arrays of pointers to items, and combines into the first.
  llvm::Function *combiner() const;
  unsigned numItems() const { return Call->arg_size() - FirstItem; }
  llvm::Use &itemUse(unsigned I) const {
    return Call->getArgOperandUse(FirstItem + I);
  }
  /// Null for an item that has become bins.
  llvm::AllocaInst *item(unsigned I) const;

  static constexpr unsigned FirstItem = 2;
};

Reduction markReduction(llvm::IRBuilderBase &B, Scope Over,
                        llvm::Function *Combiner,
                        llvm::ArrayRef<llvm::Value *> Items);

llvm::SmallVector<Reduction> findReductions(llvm::Function &F);

/// The items of all reductions in `F`.
llvm::SmallPtrSet<const llvm::Value *, 8> findItems(llvm::Function &F);

bool isMarker(const llvm::Instruction &I);

} // namespace xteam

#endif
