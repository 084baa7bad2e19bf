// In clang's generic mode one thread runs a team's sequential code and wakes
// the others for each parallel region. Here all threads of the group run that
// code. They compute the same values, so only what others can see needs a
// guard.

#include "Rewrite.h"

#include "reduce/support/Calls.h"
#include "reduce/support/Memory.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace xteam {

static void guard(Kernel &K, Instruction *SideEffect) {
  // The others may still have to read the old value, and then the new one.
  syncGroupBefore(K, SideEffect->getNextNode());
  syncGroupBefore(K, SideEffect);
  IRBuilder<> B(SideEffect);
  enterIf(B, leadsGroup(K, B));
  SideEffect->moveBefore(B.GetInsertPoint());
}

Error guardSideEffects(Kernel &K, const Directives &Found) {
  if (!K.Replicates)
    return Error::success();
  const DominatorTree DT(K.F);
  const LoopInfo LI(DT);
  const MemoryReach Memory(K.F);
  const SmallVector<WorkLoop> Loops = findLoops(K.F);

  SmallVector<Instruction *> SideEffects;
  for (Instruction &I : instructions(K.F)) {
    const auto *Call = dyn_cast<CallInst>(&I);
    if (!Memory.isSideEffect(I) || !DT.isReachableFromEntry(I.getParent()) ||
        !Found.isSequential(&I, DT) || (Call && Call->doesNotReturn()) ||
        any_of(Found.TeamsMerges,
               [&](BlockRange Merge) { return Merge.contains(&I, DT); }))
      continue;
    // A team's rows are spread over its groups, but its other code is not.
    const bool IsOutsideRows =
        K.Plan.Shape == abi::LoopShape::Rows &&
        none_of(Loops, [&](const WorkLoop &L) { return L.contains(&I, LI); });
    if (Memory.writtenBy(I) == Reach::Either || !I.use_empty() || IsOutsideRows)
      return refuse("its code outside parallel regions has side effects that "
                    "several threads cannot share; move them into a parallel "
                    "region or another target region");
    SideEffects.push_back(&I);
  }

  const bool RegionsWrite = any_of(instructions(K.F), [&](Instruction &I) {
    return Memory.isSideEffect(I) && !Found.isSequential(&I, DT);
  });
  K.Writes |= !SideEffects.empty();
  for (Instruction *SideEffect : SideEffects)
    guard(K, SideEffect);
  if (RegionsWrite)
    for (const Region &R : Found.Regions)
      for (BasicBlock *Edge : {R.Entry, R.Exit})
        syncGroupBefore(K, &*Edge->getFirstInsertionPt());
  return Error::success();
}

} // namespace xteam
