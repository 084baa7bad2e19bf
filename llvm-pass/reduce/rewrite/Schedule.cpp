// Gives each thread its iterations: every so many, from its own number on.

#include "Rewrite.h"

#include "FusedRuntime.h"
#include "Rows.h"
#include "Tiles.h"
#include "reduce/support/Calls.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace xteam {
namespace {

/// Enough loads in flight to cover the memory's latency with half the threads
/// that a compute unit can hold.
constexpr unsigned WantedBytesInFlight = 64;
/// They all take registers, the ones that hit the cache too.
constexpr unsigned MaxBytesInFlight = 160;
constexpr unsigned MaxDepth = 8;
constexpr unsigned MaxInStepForFullDepth = 24;
/// Without loads, a few iterations at once still hide the arithmetic's latency.
constexpr unsigned ArithmeticDepth = 4;
/// Old values of bins may come over the bus.
constexpr unsigned FinishDepth = 4;
constexpr unsigned MaxTileWork = 640;

bool isOuter(const WorkLoop &Work) {
  return Work.level() == Level::Grid || Work.level() == Level::Teams;
}

Value *ask(IRBuilderBase &B, StringRef Query, ArrayRef<Value *> Args = {}) {
  return callRuntime(B, Query, Effect::None, B.getInt32Ty(), Args);
}

/// The thread's first iteration and its step.
std::pair<Value *, Value *> emitShare(Kernel &K, IRBuilderBase &B,
                                      const WorkLoop &Work) {
  auto Wide = [&](Value *V) { return B.CreateZExt(V, B.getInt64Ty()); };
  Value *Width = Work.level() == Level::Lanes ? K.groupWidth(B)
                                              : B.getInt32(abi::WholeTeam);
  Value *Rank = ask(B, "group_rank", Width);
  Value *Size = ask(B, "group_size", Width);
  if (Work.level() == Level::Teams && K.Plan.Shape == abi::LoopShape::Rows) {
    Value *PerRow = ask(B, "group_size", K.groupWidth(B));
    return {Wide(B.CreateUDiv(Rank, PerRow)), Wide(B.CreateUDiv(Size, PerRow))};
  }
  Value *Active = B.CreateBinaryIntrinsic(
      Intrinsic::umin, Size,
      B.CreateBinaryIntrinsic(Intrinsic::umax, Work.threadLimit(),
                              B.getInt32(1)));
  Value *First = Wide(Rank), *Step = Wide(Active);
  if (isOuter(Work)) {
    First =
        B.CreateNUWAdd(B.CreateNUWMul(Wide(ask(B, "team_rank")), Step), First);
    Step = B.CreateNUWMul(Wide(ask(B, "team_count")), Step);
  }
  if (!match(Work.threadLimit(), m_AllOnes()))
    First =
        B.CreateSelect(B.CreateICmpULT(Rank, Active), First, Work.tripCount());
  // With small steps, such a count cannot overflow 32 bits.
  if (!isOuter(Work) && computeKnownBits(Work.tripCount(), K.F.getDataLayout())
                                .countMaxActiveBits() < 32)
    return {B.CreateTrunc(First, B.getInt32Ty()), Active};
  return {First, Step};
}

SmallVector<unsigned, 3> chooseDepths(const LoopBody &Body, unsigned Width,
                                      Level Sharing) {
  // A row's loads are in flight for only a part of its time.
  const unsigned Wanted =
      WantedBytesInFlight * (Sharing == Level::Lanes ? 3 : 2) / 2;
  unsigned Depth = Body.InStep.empty() ? ArithmeticDepth : 1;
  if (Body.BytesLoadedInStep != 0)
    Depth = bit_floor(
        std::clamp(std::min(Wanted / Body.FreshBytes,
                            MaxBytesInFlight / Body.BytesLoadedInStep) /
                       Width,
                   1U, MaxDepth));
  // Each iteration in step also holds the arithmetic of its address.
  if (Body.InStep.size() > MaxInStepForFullDepth)
    Depth = std::min(Depth, MaxDepth / 2);
  while (Depth > 1 && Depth * Width * Body.Work > MaxTileWork)
    Depth /= 2;
  SmallVector<unsigned, 3> Depths;
  if (Depth > 1)
    Depths.push_back(Depth);
  // Short loops and the ends of long ones would wait for each load in turn.
  if (Width == 1 && Depth > 2 && Body.BytesLoadedInStep != 0)
    Depths.push_back(2);
  if (Width > 1 || any_of(Body.Streams,
                          [](const Stream &S) { return S.Members.size() > 1; }))
    Depths.push_back(1);
  return Depths;
}

/// Puts tiles in front of the loop where they are allowed and help.
void addTiles(Kernel &K, const WorkLoop &Work, Share Mine, bool MayWiden) {
  // The tiles reach what the loop carries through the stack.
  const DominatorTree DT(K.F);
  const LoopInfo LI(DT);
  Loop *L = Work.loop(LI);
  if (!L || !L->getLoopPreheader() || !L->getLoopLatch())
    return;
  for (PHINode &Carried : make_early_inc_range(L->getHeader()->phis()))
    DemotePHIToStack(&Carried);
  const LoopBody Body = analyseBody(Work, *L, DT, MemoryReach(K.F));

  unsigned Width = MayWiden ? Body.Width : 1;
  while (Width > 1 && Width * Body.Work > 2 * MaxTileWork)
    Width /= 2;
  SmallVector<unsigned, 3> Depths;
  if (Work.level() == Level::Finish)
    Depths = {FinishDepth};
  else if (Body.CanInterleave && K.Observer.empty())
    Depths = chooseDepths(Body, Width, Work.level());
  fixOrder(*L->getLoopLatch()->getTerminator());

  K.BodyRegisters = std::max(K.BodyRegisters, Body.Registers);
  if (isOuter(Work)) {
    K.Plan.BytesPerIteration += Body.Bytes;
    K.Plan.WorkPerIteration += Body.Work;
    K.Plan.GroupWidth = Depths.empty() ? 1 : Width;
    K.Plan.HasInnerLoop |=
        K.Plan.Shape != abi::LoopShape::Rows && !L->isInnermost();
  }
  if (Depths.empty())
    return;
  K.BytesInFlight = std::max(K.BytesInFlight,
                             Depths.front() * Width * Body.BytesLoadedInStep);
  IRBuilder<> B(L->getLoopPreheader()->getTerminator());
  Value *Allowed =
      K.Writes && Work.level() != Level::Finish
          ? B.CreateIsNotNull(ask(B, "may_interleave", K.argument(abi::Flags)))
          : B.getTrue();
  // A row's loop is left to one thread if its iterations are not independent.
  if (Work.level() == Level::Lanes)
    Allowed =
        B.CreateAnd(Allowed, B.CreateICmpNE(Work.threadLimit(), B.getInt32(1)));
  emitTiles(B, Work, Body, Mine, Allowed, Width, Depths);
}

void removeMarkers(const WorkLoop &Work, Share Mine, Value *RowShare) {
  IRBuilder<> B(Work.Next);
  Value *Index = B.CreateLoad(Mine.Step->getType(), Mine.Cursor);
  B.CreateStore(B.CreateAdd(Index, Mine.Step), Mine.Cursor);
  if (RowShare)
    Index = emitRow(B, Index, RowShare);
  Work.Next->replaceAllUsesWith(
      B.CreateZExtOrTrunc(Index, Work.Next->getType()));
  Work.More->replaceAllUsesWith(B.CreateICmpULT(
      Index, B.CreateTrunc(Work.tripCount(), Index->getType())));
  for (CallInst *Marker : {Work.More, Work.Next, Work.Begin})
    Marker->eraseFromParent();
}

} // namespace

void scheduleLoops(Kernel &K) {
  SmallVector<WorkLoop> Loops = findLoops(K.F);
  // A later loop may read what the same iteration of an earlier one wrote.
  const bool KeepsThreads =
      !K.Observer.empty() || (K.Writes && count_if(Loops, isOuter) > 1);
  const bool HasRows = K.Plan.Shape == abi::LoopShape::Rows;
  const RowGroups Rows = HasRows ? chooseRowGroups(K, Loops) : RowGroups{};

  K.Plan.GroupWidth = 1;
  SmallVector<Share> Shares;
  for (const WorkLoop &Work : Loops) {
    IRBuilder<> B(Work.Begin);
    auto [First, Step] = emitShare(K, B, Work);
    Shares.push_back({createStackSlot(K.F, Step->getType()), Step});
    B.CreateStore(First, Shares.back().Cursor);
  }
  // Outer loops first, while their bodies are still small.
  for (bool Outer : {true, false})
    for (auto [Work, Mine] : zip(Loops, Shares))
      if (isOuter(Work) == Outer)
        addTiles(K, Work, Mine, Outer && !KeepsThreads);
  for (auto [Work, Mine] : zip(Loops, Shares))
    removeMarkers(Work, Mine, isOuter(Work) ? Rows.ShareLog2 : nullptr);
  if (HasRows)
    resolveGroupWidth(K, Rows);
}

} // namespace xteam
