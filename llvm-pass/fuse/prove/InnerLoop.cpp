#include "fuse/prove/InnerLoop.h"

#include "fuse/model/Reduction.h"
#include "fuse/prove/Order.h"
#include "support/Memory.h"

#include "support/Policy.h"

namespace xteam::fuse {

bool testsAtTop(const Loop &L) {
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

/// Of private memory, the inner loops may write only reduction items, by
/// updating them. Each thread's items then hold its part. The code around the
/// loops may write nothing before the tail but what one lane can store for all.
static bool repeatsNoEffect(ParallelRow &Row, const DominatorTree &DT,
                            const MemoryVisibility &Memory) {
  using enum Visibility;
  SmallPtrSet<const Instruction *, 8> Allowed;
  SmallSetVector<Value *, 4> Updated;
  for (const ParallelInnerLoop &Inner : Row.Loops)
    for (BasicBlock *Block : Inner.Serial->blocks())
      for (Instruction &I : *Block) {
        if (Memory.writtenBy(I) == Public)
          Allowed.insert(&I);
        if (const auto U = matchUpdate(I);
            U && Memory.writtenBy(I) == Private) {
          Allowed.insert({U->Old, U->Store});
          Updated.insert(objectOf(U->Store->getPointerOperand()));
        }
      }

  for (BasicBlock *Block : Row.Outer->blocks()) {
    for (Instruction &I : *Block) {
      const Visibility Read = Memory.readBy(I), Written = Memory.writtenBy(I);
      auto *Store = dyn_cast<StoreInst>(&I);
      if (DT.dominates(Row.Tail, Block))
        Row.TailWrites |= Written >= Public;
      else if (Allowed.contains(&I) ||
               (Written == None && (Read == None || Read == Public)))
        continue;
      else if (Store && Store->isSimple() && Written == Public)
        Row.Stores.push_back(Store);
      else
        return false;
    }
  }
  return Row.Outer->getExitingBlock() == Row.Outer->getHeader() &&
         areOnlyUpdated(*Row.Tail->getParent(), Mapping::Grid,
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
        // `fmax` may return either of two zeros.
        return match(Step, m_CombineOr(m_FMaxNum(m_Value(), m_Value()),
                                       m_FMinNum(m_Value(), m_Value()))) ||
               (isa<FPMathOperator>(Step) && Step->hasAllowReassoc());
      });
  return MayRegroup ? Found : std::nullopt;
}

static bool carriesOnlyReductions(ParallelInnerLoop &Found,
                                  ScalarEvolution &SE) {
  const Loop &L = *Found.Serial;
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
  return true;
}

bool mayRegroupThreads(Function &F, const Facts &Known, Mapping Map) {
  // Where each thread stands for a team, its items take no team step yet. Only
  // scalars can be given one.
  if (Map == Mapping::ThreadPerTeam)
    return Known.Counting == abi::TeamCount::Hidden && !Known.HasNoTeams &&
           !Known.RepeatsLoop &&
           all_of(findItems(F), [](const AllocaInst *Item) {
             return bytesOf(*Item) <= abi::LargestScalarBytes;
           });
  return Map == Mapping::Grid && !Known.Waits && !Known.RepeatsLoop &&
         !Known.isObserved() && findChunkRepeats(F).empty();
}

/// Adds `Serial` to the row's loops, if lanes can share it.
static bool addLoop(ParallelRow &Row, Loop &Serial,
                    const MemoryVisibility &Memory, LoopAnalyses &Analyses) {
  if (!isCounted(Serial, Analyses.SE))
    return false;
  ParallelInnerLoop &Added = Row.Loops.emplace_back(ParallelInnerLoop{
      &Serial, std::make_unique<RowWalks>(Serial, Analyses.SE)});
  BasicBlock *After = findTail(*Row.Outer, Serial, Analyses.DT);
  if (!After || !Added.Walks->areIndependent(Memory) ||
      !carriesOnlyReductions(Added, Analyses.SE))
    return false;
  if (!Row.Tail || Analyses.DT.dominates(Row.Tail, After))
    Row.Tail = After;
  // Staging takes teams of a size that a schedule might not have counted on.
  return Added.Ordered.empty() || !Row.Nest.schedule();
}

std::optional<ParallelRow> findParallelRow(Function &F, const Facts &Known,
                                           LoopAnalyses &Analyses) {
  const SmallVector<LoopNest> Loops = findLoops(F);
  if (Loops.size() != 1 ||
      (Loops.front().hasThreadLimit() &&
       Known.Counting != abi::TeamCount::Hidden) ||
      relianceOf(Loops.front(), Known) == Reliance::Always)
    return std::nullopt;
  ParallelRow Row{Loops.front(), Loops.front().loop(Analyses.LI)};
  if (!Row.Outer || !Row.Outer->getLoopLatch() ||
      !Row.Outer->getHeader()->phis().empty())
    return std::nullopt;

  const MemoryVisibility Memory(F);
  const auto All = Row.Outer->getLoopsInPreorder();
  for (Loop *Serial : drop_begin(All)) {
    const unsigned MostTests = Analyses.SE.getSmallConstantMaxTripCount(Serial);
    if (Serial->isInnermost() &&
        (MostTests == 0 || MostTests > policy::MaxUnsharedTrips) &&
        (Row.Loops.size() == policy::MaxSharedLoops ||
         !addLoop(Row, *Serial, Memory, Analyses)))
      return std::nullopt;
  }
  const bool Gains =
      !Row.Loops.empty() &&
      all_of(Row.Loops, [&](const ParallelInnerLoop &Inner) {
        return isSimd(*Inner.Serial) ||
               Inner.Walks->followRowsOf(*Row.Outer, *Row.Nest.Next);
      });
  if (!Gains || !repeatsNoEffect(Row, Analyses.DT, Memory))
    return std::nullopt;
  return Row;
}

} // namespace xteam::fuse
