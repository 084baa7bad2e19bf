#include "fuse/loops/Portions.h"

#include "fuse/prove/Order.h"
#include "support/Emit.h"
#include "support/OwnCalls.h"

namespace xteam::fuse {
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

class PortionEmitter {
public:
  PortionEmitter(const Dealer &Deal, const LoopNest &Nest, ChunkCounter Counter)
      : Deal(Deal), Nest(Nest), Counter(Counter), B(Nest.Begin) {
    const bool IsOfRow = Nest.level() == Level::Lanes;
    Value *Width =
        IsOfRow ? groupWidth(B, Deal.Map) : B.getInt32(abi::WholeTeam);
    Value *Rank = callRuntime(
        B, IsOfRow ? Runtime::RankInRow : Runtime::GroupRank, Width);
    Value *Size = callRuntime(B, Runtime::GroupSize, Width);
    if (IsOfRow && Deal.SplitsRows) {
      Value *Parts = rowParts(B);
      Rank = B.CreateAdd(
          Rank, B.CreateMul(callRuntime(B, Runtime::RowPart, Parts), Size));
      Size = B.CreateMul(Size, Parts);
    }
    Value *Limit = B.CreateBinaryIntrinsic(Intrinsic::umax, Nest.threadLimit(),
                                           B.getInt32(1));
    Thread = {wide(Rank),
              wide(B.CreateBinaryIntrinsic(Intrinsic::umin, Size, Limit))};
  }

  Portion emit() {
    Portion Mine;
    Mine.IsScheduled = Deal.emitIsScheduled(B, Nest);
    Mine.End = Nest.tripCount();
    const Member Default = defaultMember();
    Value *First = Default.Rank;
    Mine.Step = Default.Size;
    const bool IsDefault = hasDefaultSchedule(Nest, Deal.Map);
    if (!IsDefault)
      First = followSchedule(Mine, First);
    if (Nest.hasThreadLimit())
      First = B.CreateSelect(B.CreateICmpULT(Thread.Rank, Thread.Size), First,
                             Nest.tripCount());
    if (Deal.Known.HasNoTeams && Nest.isOuter())
      First = B.CreateSelect(B.CreateICmpULT(team().Rank, team().Size), First,
                             Nest.tripCount());
    // A row's loop takes small steps, so such a count cannot overflow 32 bits.
    if (IsDefault && !Nest.isOuter() &&
        computeKnownBits(Nest.tripCount(), Deal.K.F.getDataLayout())
                .countMaxActiveBits() < 32)
      for (Value **Number : {&First, &Mine.Step, &Mine.End})
        *Number = B.CreateTrunc(*Number, B.getInt32Ty());
    Mine.Cursor = createStackSlot(Deal.K.F, First->getType());
    B.CreateStore(First, Mine.Cursor);
    return Mine;
  }

private:
  Value *wide(Value *V) { return B.CreateZExt(V, B.getInt64Ty()); }

  /// Whether a kernel without `teams` could tell if it had more threads than
  /// its clauses allow.
  Value *emitNeedsOneTeam() {
    if (Deal.Known.Counting != abi::TeamCount::Hidden)
      return Deal.emitIsLaunchFixed(B, Nest);
    return B.CreateICmpEQ(Thread.Size, B.getInt64(1));
  }

  Member team() {
    Value *Count = callRuntime(B, Runtime::TeamCount);
    if (Deal.Known.HasNoTeams)
      Count = B.CreateSelect(emitNeedsOneTeam(), B.getInt32(1), Count);
    return {wide(callRuntime(B, Runtime::TeamRank)), wide(Count)};
  }

  Member threadOfGrid() {
    const Member Team = team();
    return {B.CreateNUWAdd(B.CreateNUWMul(Team.Rank, Thread.Size), Thread.Rank),
            B.CreateNUWMul(Team.Size, Thread.Size)};
  }

  /// A group counts only its team's rows, which emitRow then finds.
  Member defaultMember() {
    if (Nest.level() == Level::Own)
      return {B.getInt64(0), B.getInt64(1)};
    if (!Nest.isOuter())
      return Thread;
    if (Nest.level() == Level::Teams && Deal.Map == Mapping::TeamPerTeam)
      return team();
    if (!hasRows(Deal.Map))
      return threadOfGrid();
    Value *Width = groupWidth(B, Deal.Map);
    auto InGroups = [&](Value *Threads) {
      return wide(callRuntime(B, Runtime::InGroups,
                              {B.CreateTrunc(Threads, B.getInt32Ty()), Width}));
    };
    return {InGroups(Thread.Rank), InGroups(Thread.Size)};
  }

  /// Where the chunk of this number starts, but at most `Length`.
  Value *startOf(Value *Number, Value *Chunk, Value *Length, Member Among) {
    return callRuntime(B, Runtime::ChunkStart,
                       {Number, Chunk, Length, Among.Size});
  }

  Value *next(Value *Number) { return B.CreateAdd(Number, B.getInt64(1)); }

  /// The chunk that the team's threads work on now.
  Range chunkOfTeam(Value *Chunk, Value *IsScheduled) {
    const Member Team = team();
    auto Start = [&](Value *Number) {
      return startOf(Number, Chunk, Nest.tripCount(), Team);
    };
    Value *Number = Team.Rank;
    if (!isEven(Chunk)) {
      Value *Done = B.CreateLoad(B.getInt64Ty(), Counter.Done);
      Number = B.CreateAdd(B.CreateMul(Done, Team.Size), Team.Rank);
      B.CreateStore(
          B.CreateAnd(IsScheduled,
                      B.CreateICmpULT(Start(B.CreateAdd(Number, Team.Size)),
                                      Nest.tripCount())),
          Counter.HasAnother);
    }
    Value *First = Start(Number);
    return {First, B.CreateSub(Start(next(Number)), First)};
  }

  /// Changes `Mine` for the launches that follow the schedule, and returns the
  /// first iteration.
  Value *followSchedule(Portion &Mine, Value *DefaultFirst) {
    const Schedule Chunks = Nest.schedule();
    Range Dealt{B.getInt64(0), Nest.tripCount()};
    Value *Chunk = Chunks.OfThreads ? Chunks.OfThreads : B.getInt64(1);
    Member Me = Thread;
    if (Nest.level() == Level::Teams && Deal.Map != Mapping::GroupPerThread) {
      Chunk = Chunks.OfTeams;
      Me = Deal.Map == Mapping::ThreadPerTeam ? threadOfGrid() : team();
    } else if (Chunks.OfTeams) {
      Dealt = chunkOfTeam(Chunks.OfTeams, Mine.IsScheduled);
    } else if (Nest.isOuter()) {
      Me = threadOfGrid();
    }

    auto Start = [&](Value *Number) {
      return startOf(Number, Chunk, Dealt.Length, Me);
    };
    Value *End = Dealt.Length, *Step = Me.Size;
    if (isEven(Chunk)) {
      End = Start(next(Me.Rank));
      Step = B.getInt64(1);
    } else if (mayExceedOne(Chunk)) {
      // Every launch follows such a schedule, so these need no choice.
      Step = next(Start(B.CreateSub(Me.Size, B.getInt64(1))));
      Mine.Chunk = Chunk;
      Mine.Left = createStackSlot(Deal.K.F, B.getInt64Ty());
      B.CreateStore(Chunk, Mine.Left);
    }
    Mine.Step = B.CreateSelect(Mine.IsScheduled, Step, Mine.Step);
    Mine.End = B.CreateSelect(Mine.IsScheduled, B.CreateAdd(Dealt.First, End),
                              Mine.End);
    return B.CreateSelect(Mine.IsScheduled,
                          B.CreateAdd(Dealt.First, Start(Me.Rank)),
                          DefaultFirst);
  }

  const Dealer &Deal;
  const LoopNest &Nest;
  ChunkCounter Counter;
  IRBuilder<> B;
  /// Among the threads of its team or group that take part.
  Member Thread;
};

void replaceChunkRepeat(const Facts &Known, CallInst &Again,
                        ChunkCounter Counter) {
  IRBuilder<> B(&Again);
  Value *Repeats = B.CreateLoad(B.getInt1Ty(), Counter.HasAnother);
  Value *Done =
      B.CreateAdd(B.CreateLoad(B.getInt64Ty(), Counter.Done), B.getInt64(1));
  B.CreateStore(B.CreateSelect(Repeats, Done, B.getInt64(0)), Counter.Done);
  B.CreateStore(B.getFalse(), Counter.HasAnother);
  // The next chunk may read what any thread wrote in this one.
  if (Known.Writes) {
    enterIf(B, Repeats);
    syncTeam(B);
  }
  Again.replaceAllUsesWith(Repeats);
  Again.eraseFromParent();
}

} // namespace

Value *Portion::advance(IRBuilderBase &B) const {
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

Value *Dealer::emitIsLaunchFixed(IRBuilderBase &B, const LoopNest &Nest) const {
  if (Nest.isOuter() && !Known.HasNoTeams)
    return K.hasFlag(B, abi::UserTeamCount);
  if (!Known.HasNoTeams && Nest.hasThreadLimit())
    return B.getTrue();
  return B.CreateOr(K.hasFlag(B, abi::UserTeamSize),
                    B.CreateICmpNE(Nest.threadLimit(), B.getInt32(UINT32_MAX)));
}

Value *Dealer::emitIsScheduled(IRBuilderBase &B, const LoopNest &Nest) const {
  switch (relianceOf(Nest, Known)) {
  case Reliance::Never:
    return B.getFalse();
  case Reliance::InOneTeam: {
    Value *IsAlone =
        B.CreateICmpEQ(callRuntime(B, Runtime::TeamCount), B.getInt32(1));
    return B.CreateAnd(IsAlone, emitIsLaunchFixed(B, Nest));
  }
  case Reliance::InFixedLaunch:
    return emitIsLaunchFixed(B, Nest);
  case Reliance::Always:
    return B.getTrue();
  }
}

SmallVector<Portion> Dealer::emitPortions(ArrayRef<LoopNest> Loops) const {
  IRBuilder<> B(startOf(K.F));
  const ChunkCounter Counter{createStackSlot(K.F, B.getInt64Ty()),
                             createStackSlot(K.F, B.getInt1Ty())};
  B.CreateStore(B.getInt64(0), Counter.Done);
  B.CreateStore(B.getFalse(), Counter.HasAnother);
  SmallVector<Portion> Portions;
  for (const LoopNest &Nest : Loops)
    Portions.push_back(PortionEmitter(*this, Nest, Counter).emit());
  for (CallInst *Again : findChunkRepeats(K.F))
    replaceChunkRepeat(Known, *Again, Counter);
  return Portions;
}

} // namespace xteam::fuse
