#include "fuse/prove/InnerLoop.h"

#include "fuse/prove/Order.h"
#include "support/Memory.h"
#include "support/OwnCalls.h"
#include "support/Policy.h"

namespace xteam::fuse {

/// Whether `L` ends only by a test at its top, which may run once more or less.
static bool testsAtTop(const Loop &L) {
  BasicBlock *Header = L.getHeader();
  return L.isLoopSimplifyForm() && L.getExitingBlock() == Header &&
         L.getLoopLatch() != Header &&
         isa<BranchInst>(Header->getTerminator()) &&
         none_of(*Header, [](Instruction &I) {
           return I.mayReadOrWriteMemory() || I.isIntDivRem();
         });
}

static bool isSimd(const Loop &L) {
  return getBooleanLoopAttribute(&L, "llvm.loop.vectorize.enable");
}

/// Whether its trip count is known before it starts, too.
static bool isCounted(const Loop &L, ScalarEvolution &SE) {
  if (!testsAtTop(L))
    return false;
  const SCEV *Trips = SE.getBackedgeTakenCount(&L);
  return !isa<SCEVCouldNotCompute>(Trips) && isKnownBefore(L, Trips, SE) &&
         SE.getTypeSizeInBits(Trips->getType()) <= 64;
}

BasicBlock *findTail(const Loop &Outer, const Loop &Inner,
                     const DominatorTree &DT) {
  const SmallPtrSet<BasicBlock *, 1> NextRow{Outer.getHeader()};
  BasicBlock *Tail = nullptr;
  for (BasicBlock *Block = Outer.getLoopLatch();
       Block != Outer.getHeader() &&
       !isPotentiallyReachable(Block, Inner.getHeader(), &NextRow, &DT);
       Block = DT.getNode(Block)->getIDom()->getBlock())
    Tail = Block;
  return Tail;
}

/// Before the tail only the inner loop may write, and of private memory only
/// reduction items, by updating them. Each thread's items then hold its part.
static bool repeatsNoEffect(ParallelInnerLoop &Found, const DominatorTree &DT,
                            const MemoryVisibility &Memory) {
  SmallPtrSet<const Instruction *, 8> Updating;
  SmallSetVector<Value *, 4> Updated;
  for (BasicBlock *Block : Found.Inner->blocks())
    for (Instruction &I : *Block)
      if (const auto U = matchUpdate(I);
          U && Memory.writtenBy(I) == Visibility::Private) {
        Updating.insert({U->Old, U->Store});
        Updated.insert(objectOf(U->Store->getPointerOperand()));
      }

  using enum Visibility;
  for (BasicBlock *Block : Found.Outer->blocks()) {
    for (Instruction &I : *Block) {
      const Visibility Read = Memory.readBy(I), Written = Memory.writtenBy(I);
      const bool CanRepeat =
          (Read == None || Read == Public) &&
          (Written == None || (Written == Public && Found.Inner->contains(&I)));
      if (DT.dominates(Found.Tail, Block))
        Found.TailWrites |= Written >= Public;
      else if (!CanRepeat && !Updating.contains(&I))
        return false;
    }
  }
  return Found.Outer->getExitingBlock() == Found.Outer->getHeader() &&
         areOnlyUpdated(*Found.Tail->getParent(), Mapping::Grid,
                        Updated.getArrayRef());
}

/// Null unless the phi is a counter.
static const SCEV *stepOf(PHINode &Carried, const Loop &L,
                          ScalarEvolution &SE) {
  const auto *Steps = SE.isSCEVable(Carried.getType())
                          ? stepsIn(L, SE.getSCEV(&Carried))
                          : nullptr;
  const SCEV *Step = Steps ? Steps->getStepRecurrence(SE) : nullptr;
  return Step && isKnownBefore(L, Step, SE) ? Step : nullptr;
}

/// Within the loop, only an update in the latch may use the variable.
static std::optional<Combination> matchReduction(PHINode &Carried,
                                                 const Loop &L) {

  SmallVector<const Use *, 2> InLoop;
  for (const Use &U : Carried.uses()) {
    const auto *I = cast<Instruction>(U.getUser());
    if (!L.contains(I))
      continue;
    if (I->getParent() != L.getLoopLatch() || isa<PHINode>(I))
      return std::nullopt;
    InLoop.push_back(&U);
  }
  auto Found = matchCombination(
      InLoop, *Carried.getIncomingValueForBlock(L.getLoopLatch()));
  if (!Found || Found->takesNaN())
    return std::nullopt;
  const bool MayRegroup =
      Carried.getType()->isIntegerTy() || isSimd(L) ||
      all_of(Found->Steps, [](const Instruction *Step) {
        return isa<FPMathOperator>(Step) && Step->hasAllowReassoc();
      });
  return MayRegroup ? Found : std::nullopt;
}

static bool carriesOnlyReductions(ParallelInnerLoop &Found,
                                  ScalarEvolution &SE) {
  const Loop &L = *Found.Inner;
  if (!L.getExitBlock()->phis().empty())
    return false;
  for (Instruction &I : *L.getHeader()) {
    if (auto *Carried = dyn_cast<PHINode>(&I)) {
      if (const SCEV *Step = stepOf(*Carried, L, SE)) {
        Found.Counters.emplace_back(Carried, Step);
      } else if (const auto How = matchReduction(*Carried, L)) {
        Found.Reduced.emplace_back(Carried, *How);
        continue;
      } else if (const auto Sum = matchOrderedSum(*Carried, L)) {
        Found.Ordered.push_back(*Sum);
        continue;
      } else {
        return false;
      }
    }
    // Each lane would leave the loop with another value.
    if (any_of(I.users(),
               [&](User *U) { return !L.contains(cast<Instruction>(U)); }))
      return false;
  }
  // Staging takes teams of a size that a schedule might not have counted on.
  return Found.Ordered.empty() ||
         (Found.Reduced.empty() && !Found.Nest.schedule());
}

bool mayRegroupThreads(Function &F, const Facts &Known, Mapping Map) {
  return Map == Mapping::Grid && !Known.Waits && !Known.RepeatsLoop &&
         !Known.isObserved() && findChunkRepeats(F).empty();
}

std::optional<ParallelInnerLoop>
findParallelInnerLoop(Function &F, const Facts &Known, LoopAnalyses &Analyses) {
  const SmallVector<LoopNest> Loops = findLoops(F);
  if (Loops.size() != 1 ||
      (Loops.front().hasThreadLimit() &&
       Known.Counting != abi::TeamCount::Hidden) ||
      relianceOf(Loops.front(), Known) == Reliance::Always)
    return std::nullopt;

  Loop *Outer = Loops.front().loop(Analyses.LI), *Inner = Outer;
  if (!Outer || Outer->isInnermost() || !Outer->getLoopLatch() ||
      !Outer->getHeader()->phis().empty())
    return std::nullopt;
  while (Inner->getSubLoops().size() == 1)
    Inner = Inner->getSubLoops().front();
  const unsigned MostTests = Analyses.SE.getSmallConstantMaxTripCount(Inner);
  if (!Inner->isInnermost() || !isCounted(*Inner, Analyses.SE) ||
      (MostTests != 0 && MostTests <= policy::MaxUnsharedTrips))
    return std::nullopt;

  ParallelInnerLoop Found{Loops.front(),
                          Outer,
                          Inner,
                          findTail(*Outer, *Inner, Analyses.DT),
                          /*TailWrites=*/false,
                          std::make_unique<RowWalks>(*Inner, Analyses.SE),
                          /*Counters=*/{},
                          /*Reduced=*/{},
                          /*Ordered=*/{}};
  const MemoryVisibility Memory(F);
  if (!Found.Tail || !Found.Walks->areIndependent(Memory) ||
      !(isSimd(*Inner) ||
        Found.Walks->followRowsOf(*Outer, *Found.Nest.Next)) ||
      !repeatsNoEffect(Found, Analyses.DT, Memory) ||
      !carriesOnlyReductions(Found, Analyses.SE))
    return std::nullopt;
  return Found;
}

static std::optional<StridingLoop> matchStriding(Loop &L) {
  if (!L.isInnermost() || !testsAtTop(L))
    return std::nullopt;
  auto *Branch = cast<BranchInst>(L.getHeader()->getTerminator());
  auto *Test = dyn_cast<ICmpInst>(Branch->getCondition());
  if (!Test)
    return std::nullopt;
  const bool IsSwapped = L.isLoopInvariant(Test->getOperand(0));
  Value *Tested = Test->getOperand(IsSwapped);
  StridingLoop Found{
      &L, dyn_cast<PHINode>(Tested), nullptr, Test->getOperand(!IsSwapped),
      IsSwapped ? Test->getSwappedPredicate() : Test->getPredicate()};
  if (!L.contains(Branch->getSuccessor(0)))
    Found.GoesOnIf = CmpInst::getInversePredicate(Found.GoesOnIf);
  if (!Found.Phi || Found.Phi->getParent() != L.getHeader() ||
      !L.isLoopInvariant(Found.Bound) ||
      !(Tested->getType()->isIntegerTy(32) ||
        Tested->getType()->isIntegerTy(64)) ||
      !(ICmpInst::isLT(Found.GoesOnIf) || ICmpInst::isLE(Found.GoesOnIf)) ||
      !match(Found.Phi->getIncomingValueForBlock(L.getLoopLatch()),
             m_c_Add(m_Specific(Tested), m_Value(Found.Step))) ||
      !L.isLoopInvariant(Found.Step))
    return std::nullopt;
  return Found;
}

SmallVector<StridingLoop> findStridingLoops(Function &F, const LoopInfo &LI) {
  const MemoryVisibility Memory(F);
  SmallVector<StridingLoop> All;
  for (Loop *L : LI.getLoopsInPreorder()) {
    const auto Found = matchStriding(*L);
    if (!Found)
      continue;
    bool Loads = false, IsPlain = true;
    for (BasicBlock *Block : L->blocks())
      for (Instruction &I : *Block) {
        Loads |= Memory.readBy(I) == Visibility::Public;
        IsPlain &= Memory.writtenBy(I) < Visibility::Public && !isMarker(I);
      }
    if (Loads && IsPlain)
      All.push_back(*Found);
  }
  return All;
}

} // namespace xteam::fuse
