#include "fuse/loops/LoopBody.h"

#include "fuse/model/Steps.h"
#include "support/CallEffects.h"
#include "support/OwnCalls.h"
#include "support/Policy.h"
#include "llvm/ADT/PostOrderIterator.h"

namespace xteam::fuse {

static bool containsAny(StringRef Name, ArrayRef<StringRef> Parts) {
  return any_of(Parts, [&](StringRef Part) { return Name.contains(Part); });
}

/// A call that stands for dozens of instructions in most iterations.
static bool isLongCall(const Instruction &I) {
  const StringRef Name = calleeName(I);
  if (isa<IntrinsicInst>(I))
    return containsAny(Name, {".exp", ".log", ".pow.", ".sin", ".cos", ".tan"});
  if (isOwnCall(I))
    return isCall(&I, {Runtime::SumBinUpdate, Runtime::SumBinsMerge,
                       Runtime::SumBinTake});
  // The last are products and quotients of complex numbers.
  if (isMathCall(I))
    return !containsAny(Name, {"_fabs", "_fmin", "_fmax", "_sqrt", "_floor",
                               "_ceil", "_fma", "c3"});
  return isa<CallInst>(I) && !isMarker(I);
}

static unsigned workOf(const Instruction &I) {
  if (isLongCall(I))
    return policy::LongCallWork;
  if (I.isIntDivRem() || I.getOpcode() == Instruction::FDiv ||
      calleeName(I).contains("sqrt"))
    return policy::DivisionWork;
  return !isa<CastInst, GetElementPtrInst, BranchInst>(I);
}

/// See LoopBody::CallBulk.
static unsigned bulkOf(const Instruction &I) {
  if (!isLongCall(I) || isOwnCall(I))
    return 0;
  if (containsAny(calleeName(I), {"exp", "log"}))
    return 1;
  return containsAny(calleeName(I), {"sin", "cos"}) ? 2 : 4;
}

/// Whether each block comes after all that lead to it.
static bool hasNoCycle(ArrayRef<BasicBlock *> Blocks) {
  SmallPtrSet<const BasicBlock *, 16> Seen;
  return all_of(drop_begin(Blocks), [&](BasicBlock *Block) {
    Seen.insert(Block);
    return none_of(successors(Block),
                   [&](BasicBlock *To) { return Seen.contains(To); });
  });
}

/// Edges that leave the body must need no phi.
static bool canCopy(ArrayRef<BasicBlock *> Blocks) {
  for (BasicBlock *Block : drop_begin(Blocks)) {
    for (BasicBlock *To : successors(Block))
      if (!To->phis().empty() && !is_contained(Blocks, To))
        return false;
    if (Block->hasAddressTaken() || any_of(*Block, [](Instruction &I) {
          return isa<AllocaInst>(I) || isMarker(I);
        }))
      return false;
  }
  return true;
}

static void findBlocks(LoopBody &Body, const LoopNest &Nest, const Loop &L,
                       const DominatorTree &DT) {
  BasicBlock *Header = L.getHeader();
  const auto *Test = dyn_cast<BranchInst>(Header->getTerminator());
  const bool TestsFirst = Test && Test->isConditional() &&
                          Test->getCondition() == Nest.More &&
                          Test->getSuccessor(0) != Header && L.getLoopLatch();
  for (BasicBlock *Block :
       ReversePostOrderTraversal<Function *>(Header->getParent()))
    if (L.contains(Block) ||
        (TestsFirst && DT.dominates(Test->getSuccessor(0), Block)))
      Body.Blocks.push_back(Block);
  Body.HasInnerLoop = !L.isInnermost();
  Body.CanCopyOnce = TestsFirst && canCopy(Body.Blocks);
  Body.CanCopy = Body.CanCopyOnce && hasNoCycle(Body.Blocks);
}

static void estimateCost(LoopBody &Body, const Loop &L,
                         const MemoryVisibility &Memory) {

  unsigned Instructions = 0;
  for (BasicBlock *Block : Body.Blocks) {
    Instructions += Block->size();
    const unsigned Repeats =
        any_of(L, [&](const Loop *Inner) { return Inner->contains(Block); })
            ? policy::AssumedInnerTrips
            : 1;
    for (Instruction &I : *Block) {
      Body.Work += Repeats * workOf(I);
      Body.CallBulk += bulkOf(I);
      Body.HasInnerLoop |= L.contains(Block) && isa<CallBase>(I) &&
                           needsDefinition(cast<CallBase>(I));
      if (!L.contains(Block) || !Memory.mayTouchPublic(I) ||
          Body.Invariant.contains(&I))
        continue;
      Body.PublicAccesses.push_back(&I);
      if (isa<LoadInst, StoreInst>(I))
        Body.Bytes +=
            Repeats * I.getDataLayout().getTypeStoreSize(getLoadStoreType(&I));
    }
  }
  Body.Registers = Instructions / policy::InstructionsPerRegister +
                   (Body.CallBulk != 0 ? policy::LongCallRegisters : 0);
}

static void countEarlyLoads(LoopBody &Body) {
  SmallDenseMap<const Value *, uint64_t> WidestIn;
  for (Instruction *I : make_filter_range(Body.Early, IsaPred<LoadInst>)) {
    uint64_t Bytes = I->getDataLayout().getTypeStoreSize(I->getType());
    Body.EarlyBytes += Bytes;
    for (const Stream &S : Body.Streams)
      if (is_contained(S.Members, I))
        Bytes = std::abs(S.Stride);
    uint64_t &Widest = WidestIn[getUnderlyingObject(I->getOperand(0))];
    Widest = std::max(Widest, Bytes);
  }
  for (uint64_t Bytes : WidestIn.values())
    Body.FreshBytes += Bytes;
}

LoopBody analyseBody(const LoopNest &Nest, const Loop &L,
                     const DominatorTree &DT,
                     const FirstIterationBlocks &OfFirstIteration) {
  const MemoryVisibility Memory(*L.getHeader()->getParent());
  LoopBody Body;
  findBlocks(Body, Nest, L, DT);
  if (Body.CanCopy)
    static_cast<EarlyCode &>(Body) =
        findEarlyCode(Nest, L, Body.Blocks, OfFirstIteration, DT, Memory);

  estimateCost(Body, L, Memory);
  Body.ReadsNeighbours = readsNeighbours(Body, Nest.Next);
  if (isEnabled(Step::WideAccesses))
    findStreams(Body, Nest.Next);
  countEarlyLoads(Body);
  return Body;
}

} // namespace xteam::fuse
