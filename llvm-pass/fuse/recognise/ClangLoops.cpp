// Without the runtime's call, one of clang's loops runs through its whole
// range. So the call is dropped, and the markers take over the index.

#include "fuse/recognise/Recognise.h"

#include "kmpc/Loops.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

namespace xteam::fuse {

using ScheduleKind = omp::OMPScheduleType;
using kmpc::IndexLoop;
using kmpc::LoopStart;

namespace {

/// What is still needed of a loop's start once its blocks have changed.
struct WholeRange {
  SmallVector<IndexLoop, 2> Loops;
  Value *IsLast;
  CallInst *Fetch;
};

Error unfamiliar() {
  return refuse("its loop is not in the form that clang emits");
}

Error runOnce(Loop &L) {
  BasicBlock *Exit = kmpc::exitOf(L), *Latch = L.getLoopLatch();
  if (!Exit || !Latch || !L.getHeader()->phis().empty())
    return unfamiliar();
  Latch->getTerminator()->replaceSuccessorWith(L.getHeader(), Exit);
  Latch->getTerminator()->setMetadata(LLVMContext::MD_loop, nullptr);
  return Error::success();
}

/// Keeps the first of two loops that one test chooses between.
bool dropSecondVersion(BasicBlock *First, BasicBlock *Second,
                       const DominatorTree &DT) {
  auto *Test = dyn_cast<BranchInst>(
      DT.findNearestCommonDominator(First, Second)->getTerminator());
  BasicBlock *Other =
      Test && Test->isConditional() ? Test->getSuccessor(1) : nullptr;
  if (!Other || !Other->getSinglePredecessor() ||
      DT.dominates(Other, First) == DT.dominates(Other, Second))
    return false;
  SmallVector<BasicBlock *> Dropped;
  DT.getDescendants(Other, Dropped);
  ReplaceInstWithInst(Test, BranchInst::Create(Test->getSuccessor(0)));
  DeleteDeadBlocks(Dropped);
  return true;
}

/// Makes the loops over chunks run once.
Expected<WholeRange> takeWholeRange(LoopStart Start) {
  const DominatorTree DT(*Start->getFunction());
  const LoopInfo LI(DT);
  const auto Found = kmpc::findLoopsOf(Start, DT, LI);
  if (!Found)
    return unfamiliar();

  WholeRange Whole{Found->Indexed, Start.lastFlag(),
                   Start.isDynamic() ? Start.fetch() : nullptr};
  for (Loop *L : Found->OverChunks)
    if (Error Refusal = runOnce(*L))
      return Refusal;
  return Whole;
}

/// `LastFlags` become true in the thread that runs the last iteration.
void mark(LoopStart Start, const IndexLoop &L, Level Among, Value *ThreadLimit,
          Schedule Chunks, ArrayRef<Value *> LastFlags) {
  IRBuilder<> B(Start.Call);
  Type *Index = Start.indexType();
  Value *Last = Start.emitLastIndex(B);
  Value *Trips = B.CreateAdd(Last, ConstantInt::get(Index, 1));
  if (Start.hasSignedIndex())
    Trips = B.CreateBinaryIntrinsic(Intrinsic::smax, Trips,
                                    Constant::getNullValue(Index));
  const LoopNest Marked =
      markLoop(L.Preheader, L.Header, Among,
               B.CreateZExt(Trips, B.getInt64Ty()), Index, ThreadLimit);
  Marked.setSchedule(Chunks);

  BasicBlock *Body = L.Header->getTerminator()->getSuccessor(0);
  B.SetInsertPoint(Body->getFirstInsertionPt());
  B.CreateStore(Marked.Next, L.Index);
  for (Value *Flag : LastFlags)
    if (Flag)
      B.CreateStore(
          B.CreateZExt(B.CreateICmpEQ(Marked.Next, Last), B.getInt32Ty()),
          Flag);
}

// These three return a chunk size as Schedule holds it.

Value *emitChunk(LoopStart Start) {
  IRBuilder<> B(Start.Call);
  Value *Chunk = Start.chunk();
  if (match(Chunk, m_StrictlyPositive()))
    return B.CreateZExt(Chunk, B.getInt64Ty());
  return B.CreateBinaryIntrinsic(
      Intrinsic::smax, B.CreateSExt(Chunk, B.getInt64Ty()), B.getInt64(1));
}

Expected<Value *> threadChunk(LoopStart Start) {
  const bool IsOne = match(Start.chunk().get(), m_One());
  switch (Start.schedule()) {
  case ScheduleKind::UnorderedAuto:
  case ScheduleKind::UnorderedRuntime:
    return nullptr;
  case ScheduleKind::UnorderedStatic:
    return evenChunks(Start->getContext());
  case ScheduleKind::UnorderedStaticChunked:
    // Chunks of one are also clang's default. Where a clause asks for them, the
    // clang plugin adds a modifier.
    return IsOne && !Start.hasModifier() ? nullptr : emitChunk(Start);
  case ScheduleKind::UnorderedStaticBalancedChunked:
    return emitChunk(Start);
  case ScheduleKind::UnorderedDynamicChunked:
  case ScheduleKind::UnorderedGuidedChunked:
    // These promise only that a chunk stays together.
    return IsOne ? nullptr : emitChunk(Start);
  default:
    return refuse("a loop is ordered; remove the 'ordered' clause");
  }
}

Value *teamChunk(LoopStart Start, bool HasDistSchedule) {
  if (Start.schedule() == ScheduleKind::OrderedDistributeChunked)
    return Start.hasChunkOfTeamSize() ? nullptr : emitChunk(Start);
  return HasDistSchedule ? evenChunks(Start->getContext()) : nullptr;
}

} // namespace

void dropLoopVersions(Function &F) {
  const DominatorTree DT(F);
  const LoopInfo LI(DT);
  SmallDenseMap<Value *, BasicBlock *> Headers;
  for (const LoopStart Start : LoopStart::in(F))
    if (const auto Found = kmpc::findLoopsOf(Start, DT, LI))
      for (const IndexLoop &L : Found->Indexed)
        if (const auto [Earlier, IsNew] =
                Headers.try_emplace(L.Index, L.Header);
            !IsNew && dropSecondVersion(Earlier->second, L.Header, DT))
          return dropLoopVersions(F);
}

Expected<CombinedLoops> markDistributeLoops(Function &F, bool HasDistSchedule) {
  CombinedLoops Combined;
  for (CallInst *Call : kmpc::callsTo(F, Fn::DistributeInit)) {
    const LoopStart Start{{Call}};
    Expected<WholeRange> Whole = takeWholeRange(Start);
    if (!Whole)
      return Whole.takeError();
    Value *Chunk = teamChunk(Start, HasDistSchedule);
    for (const IndexLoop &L : Whole->Loops) {
      if (L.ChunkRegion)
        Combined[L.ChunkRegion] = {Whole->IsLast, Chunk};
      else
        mark(Start, L, Level::Teams, nullptr, {Chunk, nullptr}, Whole->IsLast);
    }
    Call->eraseFromParent();
  }
  for (CallInst *End : kmpc::callsTo(F, Fn::DistributeFini))
    End->eraseFromParent();
  return Combined;
}

Error markForLoops(Function &F, const Region &Within, DistributeHalf Around) {
  const DominatorTree DT(F);
  auto CallsWithin = [&](ArrayRef<Fn> Any) {
    SmallVector<CallInst *> Calls = kmpc::callsTo(F, Any);
    erase_if(Calls, [&](CallInst *Call) { return !Within.contains(Call, DT); });
    return Calls;
  };
  const auto Starts = CallsWithin({Fn::ForInit, Fn::DispatchInit});
  if (Within.IsCombined && Starts.empty())
    return unfamiliar();
  for (CallInst *End : CallsWithin({Fn::ForFini, Fn::DispatchDeinit}))
    End->eraseFromParent();

  for (CallInst *Call : Starts) {
    const LoopStart Start{{Call}};
    Expected<Value *> Chunk = threadChunk(Start);
    if (!Chunk)
      return Chunk.takeError();
    Expected<WholeRange> Whole = takeWholeRange(Start);
    if (!Whole)
      return Whole.takeError();
    for (const IndexLoop &L : Whole->Loops)
      mark(Start, L, Within.IsCombined ? Level::Grid : Level::Lanes,
           Within.threadLimit(), {Around.Chunk, *Chunk},
           {Whole->IsLast, Around.IsLast});
    if (CallInst *Fetch = Whole->Fetch) {
      Fetch->replaceAllUsesWith(ConstantInt::get(Fetch->getType(), 1));
      Fetch->eraseFromParent();
    }
    Call->eraseFromParent();
  }
  if (Around.Chunk && !isEven(Around.Chunk))
    repeatForEachChunk(Within.Entry, &Within.Exit->front());
  return Error::success();
}

} // namespace xteam::fuse
