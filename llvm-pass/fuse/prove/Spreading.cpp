#include "fuse/prove/Spreading.h"

#include "fuse/model/Deferred.h"
#include "fuse/prove/InnerLoop.h"
#include "support/Accesses.h"
#include "support/Aliasing.h"
#include "support/Memory.h"
#include "support/OwnCalls.h"

namespace xteam::fuse {
namespace {

/// The accesses of public memory around a loop.
struct Surroundings {
  SmallVector<Instruction *> EarlyReads, EarlyWrites, LoopWrites;

  void addEarly(Instruction &I, const MemoryVisibility &Memory) {
    if (Memory.isSideEffect(I))
      EarlyWrites.push_back(&I);
    else if (Memory.readBy(I) >= Visibility::Public && !isOwnCall(I))
      EarlyReads.push_back(&I);
  }

  /// Whether the early code does the same in a team that starts late, and
  /// disturbs no team that is in the loop by then. A store may be repeated if
  /// nothing else can have changed its place.
  bool mayRepeatEarlyCode(Aliasing &Alias) const {
    const auto IsRepeatable = [&](Instruction *Write) {
      const auto *Store = dyn_cast<StoreInst>(Write);
      return Store && Store->isSimple() &&
             !Alias.mayOverlapAny(*Write, LoopWrites) &&
             !Alias.mayOverlapAny(*Write, EarlyReads) &&
             all_of(EarlyWrites, [&](Instruction *Other) {
               return Other == Write || !Alias.mayOverlap(*Write, *Other) ||
                      (isZero(Other) && isZero(Write));
             });
    };
    return all_of(EarlyWrites, IsRepeatable) &&
           none_of(EarlyReads, [&](Instruction *Read) {
             return Alias.mayOverlapAny(*Read, LoopWrites);
           });
  }

  static bool isZero(const Instruction *Write) {
    const auto *Stored = dyn_cast<Constant>(Write->getOperand(0));
    return isa<StoreInst>(Write) && Stored && Stored->isNullValue();
  }
};

} // namespace

std::optional<LoneLoop> findLoneLoop(Function &F, const Constructs &Found,
                                     const Facts &Known) {
  const SmallVector<LoopNest> Loops = findLoops(F);
  const SmallVector<Reduction> Reductions = findReductions(F);
  if (Found.Regions.size() != 1 || Loops.size() != 1 || Reductions.size() > 1 ||
      Found.TeamsMerge || Known.isObserved() || Known.Waits ||
      Known.CountsThreads || Known.SharedBytes != 0)
    return std::nullopt;
  LoopAnalyses Analyses(F);
  const DominatorTree &DT = Analyses.DT;
  const LoopInfo &LI = Analyses.LI;
  const Region &Within = Found.Regions.front();
  LoneLoop Lone{Loops.front(), std::nullopt};
  if (!Reductions.empty())
    Lone.Reduces = Reductions.front();
  if (Lone.Nest.level() != Level::Lanes || !Lone.Nest.loop(LI) ||
      LI.getLoopFor(Lone.Nest.Begin->getParent()) || hasIrregularCycle(F, LI) ||
      (Lone.Reduces && LI.getLoopFor(Lone.Reduces->Call->getParent())))
    return std::nullopt;

  const MemoryVisibility Memory(F);
  Surroundings Around;
  for (Instruction &I : instructions(F)) {
    if (!DT.isReachableFromEntry(I.getParent()) || Found.isMerge(&I, DT))
      continue;
    if (isCall(&I, Runtime::GroupSync)) {
      if (isPotentiallyReachable(&I, Lone.Nest.Next, nullptr, &DT, &LI))
        return std::nullopt;
    } else if (Within.contains(&I, DT)) {
      if (Memory.isSideEffect(I))
        Around.LoopWrites.push_back(&I);
    } else if (DT.dominates(Within.Exit, I.getParent())) {
      Lone.HasTail |= Memory.isSideEffect(I);
    } else if (isPotentiallyReachable(&I, &Within.Entry->front(), nullptr, &DT,
                                      &LI)) {
      // Each store must leave one value, which one in a loop may not.
      if (Memory.isSideEffect(I) && LI.getLoopFor(I.getParent()))
        return std::nullopt;
      Around.addEarly(I, Memory);
    } else if (Memory.isSideEffect(I)) {
      return std::nullopt;
    }
  }
  Aliasing Alias(F, Analyses);
  return Around.mayRepeatEarlyCode(Alias) ? std::optional(Lone) : std::nullopt;
}

/// Whether `I` may change an item that outlasts the row.
static bool writesOuterItem(Instruction &I,
                            const std::optional<Reduction> &Inner,
                            const MemoryVisibility &Memory) {
  if (Memory.writtenBy(I) != Visibility::Private ||
      (isOwnCall(I) && !PendingAtomic::match(I)))
    return false;
  Value *Pointer = isa<MemIntrinsic>(I) ? cast<MemIntrinsic>(I).getDest()
                                        : getLoadStorePointerOperand(&I);
  return !Pointer || !Inner || !is_contained(Inner->items(), objectOf(Pointer));
}

std::optional<SplitRow> findSplitRow(Function &F, const Facts &Known) {
  const SmallVector<LoopNest> Loops = findLoops(F);
  if (Loops.size() != 2 || Loops.front().isOuter() == Loops.back().isOuter() ||
      Known.Counting != abi::TeamCount::Hidden || Known.CountsThreads ||
      Known.RepeatsLoop)
    return std::nullopt;
  const bool RowsComeFirst = Loops.front().isOuter();
  SplitRow Split{Loops[!RowsComeFirst], Loops[RowsComeFirst], std::nullopt,
                 nullptr, nullptr};
  LoopAnalyses Analyses(F);
  const DominatorTree &DT = Analyses.DT;
  const LoopInfo &LI = Analyses.LI;
  const Loop *Outer = Split.Rows.loop(LI), *Inner = Split.Nest.loop(LI);
  if (!Outer || !Inner || Inner->getParentLoop() != Outer ||
      !Outer->getLoopLatch() || hasIrregularCycle(F, LI))
    return std::nullopt;
  Split.Latch = Outer->getLoopLatch();
  Split.Tail = findTail(*Outer, *Inner, DT);
  for (const Reduction &R : findReductions(F)) {
    if (!Outer->contains(R.Call))
      continue;
    if (Split.Reduces || LI.getLoopFor(R.Call->getParent()) != Outer)
      return std::nullopt;
    Split.Reduces = R;
  }
  if (!Split.Tail)
    return std::nullopt;

  const bool TailIsLater =
      !Split.Reduces ||
      !DT.dominates(Split.Tail, Split.Reduces->Call->getParent());
  const MemoryVisibility Memory(F);
  Surroundings Around;
  for (Instruction &I : instructions(F)) {
    const bool IsLate =
        (Split.Reduces && DT.dominates(Split.Reduces->Call, &I)) ||
        (TailIsLater && DT.dominates(Split.Tail, I.getParent()));
    if (IsLate || !isPotentiallyReachable(&I, Split.Latch->getTerminator(),
                                          nullptr, &DT, &LI))
      continue;
    if (Outer->contains(&I) && writesOuterItem(I, Split.Reduces, Memory))
      return std::nullopt;
    if (!Inner->contains(&I))
      Around.addEarly(I, Memory);
    else if (Memory.isSideEffect(I))
      Around.LoopWrites.push_back(&I);
  }
  Aliasing Alias(F, Analyses);
  if (!Around.EarlyWrites.empty() || !Around.mayRepeatEarlyCode(Alias))
    return std::nullopt;
  return Split;
}

} // namespace xteam::fuse
