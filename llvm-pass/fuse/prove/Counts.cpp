#include "fuse/prove/Counts.h"

#include "fuse/model/Reduction.h"
#include "fuse/prove/Order.h"
#include "support/Accesses.h"
#include "support/LoopAnalyses.h"
#include "support/Memory.h"

namespace xteam::fuse {

/// Whether these writes can all be the item's initialisation, which writes each
/// byte once.
static bool writeEachByteOnce(ArrayRef<Access> Writes, const AllocaInst &Item) {
  if (Writes.size() <= 1)
    return true;
  const DataLayout &DL = Item.getDataLayout();
  SmallVector<std::pair<int64_t, int64_t>> Ranges;
  for (const Access &A : Writes) {
    const auto Offset = constantOffset(A.Pointer, &Item, DL);
    if (!Offset || !isa<StoreInst>(A.User))
      return false;
    Ranges.emplace_back(
        *Offset, *Offset + DL.getTypeStoreSize(getLoadStoreType(A.User)));
  }
  sort(Ranges);
  return adjacent_find(Ranges, [](auto Low, auto High) {
           return Low.second > High.first;
         }) == Ranges.end();
}

/// Whether the program's own code among `IsChosen` has a side effect, or
/// changes a reduction item.
static bool hasEffect(Function &F, const Constructs &Found,
                      const DominatorTree &DT,
                      function_ref<bool(const Instruction *)> IsChosen) {
  const auto Counts = [&](const Instruction *I) {
    return DT.isReachableFromEntry(I->getParent()) && IsChosen(I) &&
           !Found.isMerge(I, DT);
  };
  const MemoryVisibility Memory(F);
  if (any_of(instructions(F), [&](const Instruction &I) {
        return Memory.isSideEffect(I) && Counts(&I);
      }))
    return true;
  return any_of(findItems(F), [&](AllocaInst *Item) {
    auto Accesses = accessesOf(Item);
    if (!Accesses)
      return true;
    erase_if(*Accesses,
             [&](const Access &A) { return !A.Writes || !Counts(A.User); });
    return !writeEachByteOnce(*Accesses, *Item);
  });
}

void findCounts(Function &F, const Constructs &Found, Facts &Known) {
  const DominatorTree DT(F);
  const LoopInfo LI(DT);
  SmallVector<LoopNest> OfTeams, OfThreads;
  for (const LoopNest &Nest : findLoops(F)) {
    if (Nest.isOuter())
      OfTeams.push_back(Nest);
    if (Nest.level() != Level::Teams)
      OfThreads.push_back(Nest);
  }
  Known.CountsTeams = hasEffect(F, Found, DT, [&](const Instruction *I) {
    return !isInAny(OfTeams, I, LI);
  });
  Known.CountsThreads = hasEffect(F, Found, DT, [&](const Instruction *I) {
    return Found.regionOf(I, DT) && !isInAny(OfThreads, I, LI);
  });

  SmallPtrSet<const Region *, 4> WithLoop;
  for (const LoopNest &Nest : OfThreads)
    if (const Region *Within = Found.regionOf(Nest.Begin, DT))
      Known.RegionRunsSeveralLoops |= !WithLoop.insert(Within).second ||
                                      hasIrregularCycle(F, LI) ||
                                      LI.getLoopFor(Nest.Begin->getParent()) !=
                                          LI.getLoopFor(Within->Entry);
}

abi::TeamCount proveCounting(Function &F, const Facts &Known) {
  const bool KeepsSchedule = any_of(findLoops(F), [&](const LoopNest &Nest) {
    return relianceOf(Nest, Known) != Reliance::Never;
  });
  if (Known.isObserved() || Known.Waits || Known.CountsTeams || KeepsSchedule)
    return abi::TeamCount::Exact;
  return Known.HasPrivateState ? abi::TeamCount::AtMost
                               : abi::TeamCount::Hidden;
}

} // namespace xteam::fuse
