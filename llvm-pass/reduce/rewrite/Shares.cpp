#include "Shares.h"

#include "FusedRuntime.h"
#include "reduce/prove/Order.h"
#include "reduce/support/Calls.h"
#include "reduce/support/Memory.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace xteam {
namespace {

/// One of `Size` threads, groups or teams. Both have 64 bits.
struct Member {
  Value *Rank, *Size;
};

struct Range {
  Value *First, *Length;
};

/// Where a team is among its chunks, in stack slots. One loop runs at a time,
/// so all loops of a kernel use the same.
struct ChunkCounter {
  /// How many the team has finished.
  Value *Done;
  Value *HasAnother;
};

class ShareEmitter {
public:
  ShareEmitter(Kernel &K, const WorkLoop &Work, ChunkCounter Counter)
      : K(K), Work(Work), Counter(Counter), B(Work.Begin) {
    Value *Width = Work.level() == Level::Lanes ? K.groupWidth(B)
                                                : B.getInt32(abi::WholeTeam);
    Value *Limit = B.CreateBinaryIntrinsic(Intrinsic::umax, Work.threadLimit(),
                                           B.getInt32(1));
    Thread = {wide(ask(B, "group_rank", Width)),
              wide(B.CreateBinaryIntrinsic(
                  Intrinsic::umin, ask(B, "group_size", Width), Limit))};
  }

  Share emit() {
    Share Mine;
    Mine.IsScheduled = emitIsScheduled(K, B, Work);
    Mine.End = Work.tripCount();
    const Member Default = defaultMember();
    Value *First = Default.Rank;
    Mine.Step = Default.Size;
    const bool IsDefault = hasDefaultSchedule(K, Work);
    if (!IsDefault)
      First = followSchedule(Mine, First);
    if (!match(Work.threadLimit(), m_AllOnes()))
      First = B.CreateSelect(B.CreateICmpULT(Thread.Rank, Thread.Size), First,
                             Work.tripCount());
    // With small steps, such a count cannot overflow 32 bits.
    if (IsDefault && !Work.isOuter() &&
        computeKnownBits(Work.tripCount(), K.F.getDataLayout())
                .countMaxActiveBits() < 32)
      for (Value **Number : {&First, &Mine.Step, &Mine.End})
        *Number = B.CreateTrunc(*Number, B.getInt32Ty());
    Mine.Cursor = createStackSlot(K.F, First->getType());
    B.CreateStore(First, Mine.Cursor);
    return Mine;
  }

private:
  Value *wide(Value *V) { return B.CreateZExt(V, B.getInt64Ty()); }

  Member team() {
    return {wide(ask(B, "team_rank")), wide(ask(B, "team_count"))};
  }

  Member threadOfGrid() {
    const Member Team = team();
    return {B.CreateNUWAdd(B.CreateNUWMul(Team.Rank, Thread.Size), Thread.Rank),
            B.CreateNUWMul(Team.Size, Thread.Size)};
  }

  /// A group counts only its team's rows, which emitRow then finds.
  Member defaultMember() {
    if (!Work.isOuter())
      return Thread;
    if (K.Plan.Shape != abi::LoopShape::Rows)
      return threadOfGrid();
    Value *PerRow = ask(B, "group_size", K.groupWidth(B));
    auto InGroups = [&](Value *Threads) {
      return wide(B.CreateUDiv(B.CreateTrunc(Threads, B.getInt32Ty()), PerRow));
    };
    return {InGroups(Thread.Rank), InGroups(Thread.Size)};
  }

  /// Where the chunk of this number starts, but at most `Length`.
  Value *startOf(Value *Number, Value *Chunk, Value *Length, Member Among) {
    return callRuntime(B, "chunk_start", Effect::None, B.getInt64Ty(),
                       {Number, Chunk, Length, Among.Size});
  }

  Value *next(Value *Number) { return B.CreateAdd(Number, B.getInt64(1)); }

  /// The chunk that the team's threads share now.
  Range chunkOfTeam(Value *Chunk, Value *IsScheduled) {
    const Member Team = team();
    auto Start = [&](Value *Number) {
      return startOf(Number, Chunk, Work.tripCount(), Team);
    };
    Value *Number = Team.Rank;
    if (!isEven(Chunk)) {
      Value *Done = B.CreateLoad(B.getInt64Ty(), Counter.Done);
      Number = B.CreateAdd(B.CreateMul(Done, Team.Size), Team.Rank);
      B.CreateStore(
          B.CreateAnd(IsScheduled,
                      B.CreateICmpULT(Start(B.CreateAdd(Number, Team.Size)),
                                      Work.tripCount())),
          Counter.HasAnother);
    }
    Value *First = Start(Number);
    return {First, B.CreateSub(Start(next(Number)), First)};
  }

  /// Changes `Mine` for the launches that follow the schedule, and returns the
  /// first iteration.
  Value *followSchedule(Share &Mine, Value *DefaultFirst) {
    const Schedule Chunks = Work.schedule();
    Range Shared{B.getInt64(0), Work.tripCount()};
    Value *Chunk = Chunks.OfThreads ? Chunks.OfThreads : B.getInt64(1);
    Member Me = Thread;
    if (Work.isOuter() && !K.ReducesPerThread) {
      Chunk = Chunks.OfTeams;
      Me = K.Plan.Shape == abi::LoopShape::Rows ? team() : threadOfGrid();
    } else if (Chunks.OfTeams) {
      Shared = chunkOfTeam(Chunks.OfTeams, Mine.IsScheduled);
    } else if (Work.isOuter()) {
      Me = threadOfGrid();
    }

    auto Start = [&](Value *Number) {
      return startOf(Number, Chunk, Shared.Length, Me);
    };
    Value *End = Shared.Length, *Step = Me.Size;
    if (isEven(Chunk)) {
      End = Start(next(Me.Rank));
      Step = B.getInt64(1);
    } else if (mayExceedOne(Chunk)) {
      // Every launch follows such a schedule.
      Step = next(Start(B.CreateSub(Me.Size, B.getInt64(1))));
      Mine.Chunk = Chunk;
      Mine.Left = createStackSlot(K.F, B.getInt64Ty());
      B.CreateStore(Chunk, Mine.Left);
    }
    Mine.Step = B.CreateSelect(Mine.IsScheduled, Step, Mine.Step);
    Mine.End = B.CreateSelect(Mine.IsScheduled, B.CreateAdd(Shared.First, End),
                              Mine.End);
    return B.CreateSelect(Mine.IsScheduled,
                          B.CreateAdd(Shared.First, Start(Me.Rank)),
                          DefaultFirst);
  }

  Kernel &K;
  const WorkLoop &Work;
  ChunkCounter Counter;
  IRBuilder<> B;
  /// Among the threads of its team or group that take part.
  Member Thread;
};

void replaceChunkRepeat(const Kernel &K, CallInst &Again,
                        ChunkCounter Counter) {
  IRBuilder<> B(&Again);
  Value *Repeats = B.CreateLoad(B.getInt1Ty(), Counter.HasAnother);
  Value *Done =
      B.CreateAdd(B.CreateLoad(B.getInt64Ty(), Counter.Done), B.getInt64(1));
  B.CreateStore(B.CreateSelect(Repeats, Done, B.getInt64(0)), Counter.Done);
  B.CreateStore(B.getFalse(), Counter.HasAnother);
  // The next chunk may read what any thread wrote in this one.
  if (K.Writes) {
    enterIf(B, Repeats);
    syncTeam(B);
  }
  Again.replaceAllUsesWith(Repeats);
  Again.eraseFromParent();
}

} // namespace

Value *Share::advance(IRBuilderBase &B) const {
  Value *Index = B.CreateLoad(Step->getType(), Cursor);
  Value *Distance = Step;
  if (Chunk) {
    Value *Rest =
        B.CreateSub(B.CreateLoad(B.getInt64Ty(), Left), B.getInt64(1));
    Value *EndsChunk = B.CreateIsNull(Rest);
    B.CreateStore(B.CreateSelect(EndsChunk, Chunk, Rest), Left);
    Distance = B.CreateSelect(EndsChunk, Step, B.getInt64(1));
  }
  B.CreateStore(B.CreateAdd(Index, Distance), Cursor);
  return Index;
}

Value *emitIsLaunchFixed(const Kernel &K, IRBuilderBase &B,
                         const WorkLoop &Work) {
  return K.hasFlag(B, Work.isOuter() ? abi::UserTeamCount : abi::UserTeamSize);
}

Value *emitIsScheduled(const Kernel &K, IRBuilderBase &B,
                       const WorkLoop &Work) {
  switch (relianceOf(K, Work)) {
  case Reliance::Never:
    return B.getFalse();
  case Reliance::InOneTeam: {
    Value *IsAlone = B.CreateICmpEQ(ask(B, "team_count"), B.getInt32(1));
    return B.CreateAnd(IsAlone, emitIsLaunchFixed(K, B, Work));
  }
  case Reliance::InFixedLaunch:
    return emitIsLaunchFixed(K, B, Work);
  case Reliance::Always:
    return B.getTrue();
  }
}

bool hasDefaultSchedule(const Kernel &K, const WorkLoop &Work) {
  const Schedule Chunks = Work.schedule();
  if (!Chunks)
    return true;
  if (Work.isOuter() && K.Plan.Shape == abi::LoopShape::Rows)
    return false;
  if (K.Plan.Shape == abi::LoopShape::Flat)
    return match(Chunks.OfTeams, m_One());
  return !Chunks.OfTeams && match(Chunks.OfThreads, m_One());
}

SmallVector<Share> emitShares(Kernel &K, ArrayRef<WorkLoop> Loops) {
  IRBuilder<> B(&*K.F.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  const ChunkCounter Counter{createStackSlot(K.F, B.getInt64Ty()),
                             createStackSlot(K.F, B.getInt1Ty())};
  B.CreateStore(B.getInt64(0), Counter.Done);
  B.CreateStore(B.getFalse(), Counter.HasAnother);
  SmallVector<Share> Shares;
  for (const WorkLoop &Work : Loops) {
    K.KeptSchedule = std::max(K.KeptSchedule, relianceOf(K, Work));
    Shares.push_back(ShareEmitter(K, Work, Counter).emit());
  }
  for (CallInst *Again : findChunkRepeats(K.F))
    replaceChunkRepeat(K, *Again, Counter);
  return Shares;
}

} // namespace xteam
