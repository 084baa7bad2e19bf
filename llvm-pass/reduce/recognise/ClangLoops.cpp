// Recognises clang's worksharing loops, as they are before any optimisation:
//
//   init(&is_last, &lower, &upper, &stride)
//   for (each chunk)                               // some schedules only
//     for (index = lower; index <= upper; index += 1 or stride) body
//
// Without the call, the one chunk is the whole loop.

#include "Recognise.h"

#include "reduce/support/Calls.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Frontend/OpenMP/OMPConstants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using ScheduleKind = omp::OMPScheduleType;

namespace xteam {
namespace {

/// The call that starts a loop, static or dynamic.
struct Start {
  CallInst *Call;
  Value *IsLast, *Lower, *Chunk;
  /// The last index, or for a static loop where it is stored.
  Value *Upper;
  /// The call that fetches a dynamic loop's chunks.
  CallInst *Fetch = nullptr;

  Type *indexType() const { return Chunk->getType(); }
  ScheduleKind code() const {
    const auto *Code = dyn_cast<ConstantInt>(Call->getArgOperand(2));
    return Code ? static_cast<ScheduleKind>(Code->getZExtValue())
                : ScheduleKind::None;
  }
  ScheduleKind kind() const { return code() & ~ScheduleKind::MonotonicityMask; }

  /// As in Schedule.
  Value *emitChunk() const {
    IRBuilder<> B(Call);
    if (match(Chunk, m_StrictlyPositive()))
      return B.CreateZExt(Chunk, B.getInt64Ty());
    return B.CreateBinaryIntrinsic(
        Intrinsic::smax, B.CreateSExt(Chunk, B.getInt64Ty()), B.getInt64(1));
  }
};

/// A loop that steps an index from a Start's lower bound.
struct IndexLoop {
  Value *Index;
  BasicBlock *Preheader, *Header;
  /// For a combined `distribute`, the region that it hands each chunk to.
  CallInst *ChunkRegion;
};

Error unfamiliar() {
  return refuse("its loop is not in the form that clang emits");
}

Start staticStart(CallInst *Call) {
  return {Call, Call->getArgOperand(3), Call->getArgOperand(4),
          Call->getArgOperand(8), Call->getArgOperand(5)};
}

bool isLoadOf(Value *V, Value *Slot) {
  auto *Load = dyn_cast<LoadInst>(V);
  return Load && Load->getPointerOperand()->stripPointerCasts() ==
                     Slot->stripPointerCasts();
}

/// The variable that the lower bound is copied to.
Value *findIndex(const Start &S, const DominatorTree &DT) {
  for (Instruction &I : instructions(*S.Call->getFunction()))
    if (auto *Copy = dyn_cast<StoreInst>(&I))
      if (isLoadOf(Copy->getValueOperand(), S.Lower) &&
          DT.dominates(S.Call, Copy))
        return Copy->getPointerOperand();
  return nullptr;
}

/// The one way out of `L` that does not end the program.
BasicBlock *exitOf(const Loop &L) {
  SmallVector<BasicBlock *> Exits;
  L.getUniqueExitBlocks(Exits);
  erase_if(Exits, [](BasicBlock *Exit) {
    return isa<UnreachableInst>(Exit->getTerminator());
  });
  return Exits.size() == 1 && Exits.front()->phis().empty() ? Exits.front()
                                                            : nullptr;
}

Error runOnce(Loop &L) {
  BasicBlock *Exit = exitOf(L), *Latch = L.getLoopLatch();
  if (!Exit || !Latch || !L.getHeader()->phis().empty())
    return unfamiliar();
  Latch->getTerminator()->replaceSuccessorWith(L.getHeader(), Exit);
  Latch->getTerminator()->setMetadata(LLVMContext::MD_loop, nullptr);
  return Error::success();
}

/// The one region in `L`, if `L` passes it the lower bound as a captured value.
CallInst *findChunkRegion(const Start &S, const Loop &L) {
  SmallVector<CallInst *> Regions =
      callsTo(*S.Call->getFunction(), "__kmpc_parallel_60");
  erase_if(Regions, [&](CallInst *Open) { return !L.contains(Open); });
  if (Regions.size() != 1 || !L.isInnermost())
    return nullptr;
  for (BasicBlock *Block : L.blocks())
    for (Instruction &I : *Block)
      if (Value *Passed = nullptr;
          match(&I, m_IntToPtr(m_ZExtOrSExtOrSelf(m_Value(Passed)))) &&
          isLoadOf(Passed, S.Lower))
        return Regions.front();
  return nullptr;
}

/// Finds the loops of `S` (two with `simd if`) and makes their chunk loops run
/// once.
Expected<SmallVector<IndexLoop>> takeWholeRange(const Start &S) {
  Function &F = *S.Call->getFunction();
  const DominatorTree DT(F);
  const LoopInfo LI(DT);
  const Loop *Around = LI.getLoopFor(S.Call->getParent());
  Value *Index = findIndex(S, DT);
  if (!Index)
    return unfamiliar();

  SmallVector<IndexLoop> Loops;
  SmallSetVector<Loop *, 2> ChunkLoops;
  for (Instruction &I : instructions(F)) {
    Value *Old = nullptr;
    if (!match(&I,
               m_Store(m_Add(m_Value(Old), m_Value()), m_Specific(Index))) ||
        !isLoadOf(Old, Index) || !DT.dominates(S.Call, &I))
      continue;
    Loop *L = LI.getLoopFor(I.getParent());
    if (!L || L == Around || !L->getLoopPredecessor() || !exitOf(*L))
      return unfamiliar();
    const auto *Test = dyn_cast<BranchInst>(L->getHeader()->getTerminator());
    if (!Test || !Test->isConditional() || Test->getSuccessor(1) != exitOf(*L))
      return unfamiliar();
    Loops.push_back({Index, L->getLoopPredecessor(), L->getHeader(),
                     findChunkRegion(S, *L)});
    if (Loops.back().ChunkRegion)
      ChunkLoops.insert(L);
    else if (L->getParentLoop() != Around)
      ChunkLoops.insert(L->getParentLoop());
  }
  if (Loops.empty())
    return unfamiliar();
  for (Loop *L : ChunkLoops)
    if (Error Refusal = runOnce(*L))
      return Refusal;
  return Loops;
}

/// `IsLast` becomes true in the thread that runs the last iteration.
void mark(const Start &S, const IndexLoop &L, Level Sharing, Value *ThreadLimit,
          Schedule Chunks, ArrayRef<Value *> IsLast) {
  IRBuilder<> B(S.Call);
  Value *Upper = S.Fetch ? S.Upper : B.CreateLoad(S.indexType(), S.Upper);
  Value *Trips = B.CreateAdd(Upper, ConstantInt::get(S.indexType(), 1));
  if (!calleeName(*S.Call).ends_with("u"))
    Trips = B.CreateBinaryIntrinsic(Intrinsic::smax, Trips,
                                    Constant::getNullValue(S.indexType()));
  const WorkLoop Marked =
      markLoop(L.Preheader, L.Header, Sharing,
               B.CreateZExt(Trips, B.getInt64Ty()), S.indexType(), ThreadLimit);
  Marked.setSchedule(Chunks);
  BasicBlock *Body = L.Header->getTerminator()->getSuccessor(0);
  B.SetInsertPoint(Body->getFirstInsertionPt());
  B.CreateStore(Marked.Next, L.Index);
  for (Value *Flag : IsLast)
    if (Flag)
      B.CreateStore(
          B.CreateZExt(B.CreateICmpEQ(Marked.Next, Upper), B.getInt32Ty()),
          Flag);
}

Expected<Start> dynamicStart(CallInst *Call, const DominatorTree &DT) {
  for (CallInst *Fetch : callsTo(*Call->getFunction(), "__kmpc_dispatch_next"))
    if (DT.dominates(Call, Fetch) &&
        is_contained(successors(Call->getParent()), Fetch->getParent()))
      return Start{Call,
                   Fetch->getArgOperand(2),
                   Fetch->getArgOperand(3),
                   Call->getArgOperand(6),
                   Call->getArgOperand(4),
                   Fetch};
  return unfamiliar();
}

/// As in Schedule.
Expected<Value *> threadChunk(const Start &S) {
  const bool IsOne = match(S.Chunk, m_One());
  switch (S.kind()) {
  case ScheduleKind::UnorderedAuto:
  case ScheduleKind::UnorderedRuntime:
    return nullptr;
  case ScheduleKind::UnorderedStatic:
    return evenChunks(S.Call->getContext());
  case ScheduleKind::UnorderedStaticChunked:
    // Chunks of one are the default. The clang plugin gives a clause that says
    // so a modifier.
    return IsOne && S.code() == S.kind() ? nullptr : S.emitChunk();
  case ScheduleKind::UnorderedStaticBalancedChunked:
    return S.emitChunk();
  case ScheduleKind::UnorderedDynamicChunked:
  case ScheduleKind::UnorderedGuidedChunked:
    // These promise only that a chunk stays together.
    return IsOne ? nullptr : S.emitChunk();
  default:
    return refuse("a loop is ordered; remove the 'ordered' clause");
  }
}

/// Clang's default for a combined loop is a chunk of one team size.
bool isTeamSize(Value *Chunk) {
  Value *Size = nullptr;
  return match(Chunk, m_ZExtOrSExtOrSelf(m_Value(Size))) &&
         isa<CallInst>(Size) &&
         calleeName(*cast<CallInst>(Size)) ==
             "__kmpc_get_hardware_num_threads_in_block";
}

/// As in Schedule.
Value *teamChunk(const Start &S, const Directives &Found) {
  if (S.kind() == ScheduleKind::OrderedDistributeChunked)
    return isTeamSize(S.Chunk) ? nullptr : S.emitChunk();
  return Found.HasDistSchedule ? evenChunks(S.Call->getContext()) : nullptr;
}

} // namespace

Expected<CombinedRegions> markDistributeLoops(Function &F,
                                              const Directives &Found) {
  CombinedRegions Combined;
  for (CallInst *Call : callsTo(F, "__kmpc_distribute_static_init")) {
    const Start S = staticStart(Call);
    auto Loops = takeWholeRange(S);
    if (!Loops)
      return Loops.takeError();
    Value *Chunk = teamChunk(S, Found);
    for (const IndexLoop &L : *Loops) {
      if (L.ChunkRegion)
        Combined[L.ChunkRegion] = {S.IsLast, Chunk};
      else
        mark(S, L, Level::Teams, nullptr, {Chunk, nullptr}, S.IsLast);
    }
    Call->eraseFromParent();
  }
  for (CallInst *Call : callsTo(F, "__kmpc_distribute_static_fini"))
    Call->eraseFromParent();
  return Combined;
}

Error markForLoops(Function &F, const Region &Within, DistributeHalf Around) {
  const DominatorTree DT(F);
  auto CallsWithin = [&](StringRef Prefix) {
    SmallVector<CallInst *> Calls = callsTo(F, Prefix);
    erase_if(Calls, [&](CallInst *Call) { return !Within.contains(Call, DT); });
    return Calls;
  };
  SmallVector<Start> Starts;
  for (CallInst *Call : CallsWithin("__kmpc_for_static_init"))
    Starts.push_back(staticStart(Call));
  for (CallInst *Call : CallsWithin("__kmpc_dispatch_init"))
    if (Error Refusal = dynamicStart(Call, DT).moveInto(Starts.emplace_back()))
      return Refusal;
  if (Within.IsCombined && Starts.empty())
    return unfamiliar();
  for (StringRef End : {"__kmpc_for_static_fini", "__kmpc_dispatch_deinit"})
    for (CallInst *Call : CallsWithin(End))
      Call->eraseFromParent();

  for (const Start &S : Starts) {
    Expected<Value *> Chunk = threadChunk(S);
    if (!Chunk)
      return Chunk.takeError();
    auto Loops = takeWholeRange(S);
    if (!Loops)
      return Loops.takeError();
    for (const IndexLoop &L : *Loops)
      mark(S, L, Within.IsCombined ? Level::Grid : Level::Lanes,
           Within.ThreadLimit, {Around.Chunk, *Chunk},
           {S.IsLast, Around.IsLast});
    if (S.Fetch) {
      S.Fetch->replaceAllUsesWith(ConstantInt::get(S.Fetch->getType(), 1));
      S.Fetch->eraseFromParent();
    }
    S.Call->eraseFromParent();
  }
  if (Around.Chunk && !isEven(Around.Chunk))
    repeatForEachChunk(Within.Entry, &Within.Exit->front());
  return Error::success();
}

} // namespace xteam
