#include "fuse/prove/TeamCode.h"

#include "fuse/model/Kernel.h"
#include "fuse/model/LoopNest.h"
#include "fuse/model/Reduction.h"
#include "support/Accesses.h"

namespace xteam::fuse {

bool mayBeWrittenInParallel(Value &Variable, const Constructs &Found,
                            const DominatorTree &DT) {
  const auto Accesses = accessesOf(&Variable);
  return !Accesses || any_of(*Accesses, [&](const Access &A) {
    return A.Writes && !Found.isTeamCode(A.User, DT);
  });
}

/// For a variable whose address goes to a call or into memory.
static bool isPassedIntoLoop(const Value &Pointer, ArrayRef<LoopNest> Loops,
                             const LoopInfo &LI) {
  return any_of(Pointer.users(), [&](const User *U) {
    const auto *I = cast<Instruction>(U);
    if (isa<GetElementPtrInst, CastInst>(I))
      return isPassedIntoLoop(*I, Loops, LI);
    return (isa<StoreInst>(I) && I->getOperand(0) == &Pointer) ||
           isInAny(Loops, I, LI);
  });
}

bool threadsUpdateTeamItem(Function &F, const LoopInfo &LI) {
  const SmallVector<LoopNest> Loops = findLoops(F);
  const std::optional<Reduction> Across = findTeamsReduction(F);
  return Across && any_of(Across->items(), [&](AllocaInst *Variable) {
           const auto Accesses = accessesOf(Variable);
           if (!Accesses)
             return isPassedIntoLoop(*Variable, Loops, LI);
           return any_of(*Accesses, [&](const Access &A) {
             return A.Writes && isInAny(Loops, A.User, LI);
           });
         });
}

Expected<TeamEffects> findTeamEffects(Function &F, const Constructs &Found) {
  TeamEffects Effects;
  if (!repeatsTeamCode(Found.Map))
    return Effects;
  const DominatorTree DT(F);
  const LoopInfo LI(DT);
  const MemoryVisibility Memory(F);
  const SmallVector<LoopNest> Loops = findLoops(F);

  for (Instruction &I : instructions(F)) {
    if (!Memory.isSideEffect(I))
      continue;
    if (!Found.isTeamCode(&I, DT)) {
      Effects.RegionsWrite = true;
      continue;
    }
    // Any thread may end the program, and only one reaches the teams' merge.
    const auto *Call = dyn_cast<CallInst>(&I);
    if (!DT.isReachableFromEntry(I.getParent()) ||
        (Call && Call->doesNotReturn()) ||
        (Found.TeamsMerge && Found.TeamsMerge->contains(&I, DT)))
      continue;
    // A team's rows are spread over its groups, but its other code is not.
    const bool IsOutsideRows = hasRows(Found.Map) && !isInAny(Loops, &I, LI);
    if (Memory.writtenBy(I) == Visibility::Either || !I.use_empty() ||
        IsOutsideRows)
      return refuse("its code outside parallel regions has side effects that "
                    "several threads cannot share; move them into a parallel "
                    "region or another target region");
    Effects.Writes.push_back(&I);
  }
  return Effects;
}

} // namespace xteam::fuse
