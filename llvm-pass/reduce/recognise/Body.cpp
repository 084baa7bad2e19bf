// Iterations may move to other threads only where the program cannot tell. It
// can tell by asking who runs them, or by relying on the order within a chunk.

#include "Recognise.h"

#include "reduce/support/Calls.h"
#include "reduce/support/Memory.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace xteam {

static std::string describe(const Instruction &I) {
  if (!isa<CallBase>(I) || usesTeamMemory(I))
    return "uses team-local memory";
  const StringRef Name = calleeName(I);
  return Name.empty() ? "makes an indirect call or holds assembly"
                      : "calls '" + demangle(Name) + "'";
}

/// Only a grid loop with the default schedules can keep clang's mapping.
static Error checkObserver(const Kernel &K, const Instruction &I, CallKind Kind,
                           const Region *Within, const Directives &Found) {
  const std::string Observer =
      "it " + describe(I) + ", which may tell one thread from another, ";
  if (K.Plan.Shape != abi::LoopShape::Grid)
    return refuse(Observer + "in a plain 'distribute' loop; define what it "
                             "calls in this file, or use 'distribute parallel "
                             "for'");
  if (Found.HasChunks || Found.HasOwnSchedule)
    return refuse(Observer + "under a schedule of its own; remove the "
                             "'schedule' and 'dist_schedule' clauses");
  if (Kind == CallKind::ObservesTeam)
    return Error::success();
  if (!Within)
    return refuse(Observer + "outside its loops; move that into a loop");
  if (Within->ThreadLimit)
    return refuse(Observer + "under 'num_threads' or 'if'; use 'thread_limit'");
  return Error::success();
}

/// Whether an iteration leaves something, other than a reduction item, for the
/// thread's next one.
static bool carriesState(Function &F, const WorkLoop &Work, const LoopInfo &LI,
                         const MemoryReach &Memory) {
  const Loop *L = Work.loop(LI);
  if (!L)
    return false;
  const auto Items = findItems(F);
  for (BasicBlock *Block : L->blocks())
    for (Instruction &I : *Block)
      if (Memory.writtenBy(I) == Reach::Private &&
          !Items.contains(objectOf(I.getOperand(isa<StoreInst>(I) ? 1 : 0))))
        return true;
  // A variable that the body only sets does not flow back into it.
  return any_of(L->getHeader()->phis(), [&](const PHINode &Carried) {
    return any_of(Carried.users(), [&](const User *U) {
      return L->contains(cast<Instruction>(U));
    });
  });
}

/// For a variable whose address goes to a call or into memory.
static bool isPassedIntoLoop(const Value &Pointer, ArrayRef<WorkLoop> Loops,
                             const LoopInfo &LI) {
  return any_of(Pointer.users(), [&](const User *U) {
    const auto *I = cast<Instruction>(U);
    if (isa<GetElementPtrInst, CastInst>(I))
      return isPassedIntoLoop(*I, Loops, LI);
    return (isa<StoreInst>(I) && I->getOperand(0) == &Pointer) ||
           any_of(Loops, [&](const WorkLoop &L) { return L.contains(I, LI); });
  });
}

/// Whether all threads update their team's item, which has no team step.
static bool sharesTeamItem(const Kernel &K, ArrayRef<WorkLoop> Loops,
                           const LoopInfo &LI) {
  auto IsInLoop = [&](const Access &A) {
    return A.Writes && any_of(Loops, [&](const WorkLoop &L) {
             return L.contains(A.User, LI);
           });
  };
  for (const Reduction &R : findReductions(K.F)) {
    for (unsigned I = 0; R.scope() == Scope::Teams && I < R.numItems(); ++I) {
      const auto Accesses = accessesOf(R.item(I));
      if (!Accesses ? isPassedIntoLoop(*R.item(I), Loops, LI)
                    : any_of(*Accesses, IsInLoop))
        return true;
    }
  }
  return false;
}

static Kernel::Extra extraEffectOf(const Instruction &I, CallKind Kind,
                                   const Directives &Found,
                                   const MemoryReach &Memory,
                                   const DominatorTree &DT) {
  // Output reaches the host only when it waits for the kernel.
  if (Kind == CallKind::Acts || Kind == CallKind::Unknown)
    return Kernel::Extra::Anything;
  if (Found.TeamsMerges.empty())
    return Kernel::Extra::WritesBeforeResults;
  const BlockRange Merge = Found.TeamsMerges.front();
  if (!Memory.isSideEffect(I) || Merge.contains(&I, DT))
    return Kernel::Extra::Nothing;
  return isPotentiallyReachable(Merge.Exit, I.getParent(), nullptr, &DT)
             ? Kernel::Extra::Anything
             : Kernel::Extra::WritesBeforeResults;
}

Error checkBody(Kernel &K, const Directives &Found) {
  const DominatorTree DT(K.F);
  const LoopInfo LI(DT);
  const MemoryReach Memory(K.F);
  const SmallVector<WorkLoop> Loops = findLoops(K.F);
  for (const Instruction &I : instructions(K.F)) {
    if (!DT.isReachableFromEntry(I.getParent()))
      continue;
    const auto *Call = dyn_cast<CallBase>(&I);
    CallKind Kind = Call ? classify(*Call) : CallKind::Computes;
    if (Kind < CallKind::ObservesThread && usesTeamMemory(I))
      Kind = CallKind::ObservesThread;
    if (Kind >= CallKind::ObservesTeam) {
      if (Error Refusal =
              checkObserver(K, I, Kind, Found.regionOf(&I, DT), Found))
        return Refusal;
      K.Observer = describe(I);
      K.NeedsRuntimeState |= Kind == CallKind::Unknown;
    }
    K.Also = std::max(K.Also, extraEffectOf(I, Kind, Found, Memory, DT));
    K.Writes |= Memory.isSideEffect(I) && any_of(Loops, [&](const WorkLoop &L) {
                  return L.contains(&I, LI);
                });
  }

  if (K.Plan.Shape == abi::LoopShape::Grid && sharesTeamItem(K, Loops, LI))
    return refuse("its threads update an item of the teams reduction together; "
                  "add a 'reduction' clause to the loop");
  if (K.Plan.Shape == abi::LoopShape::Rows &&
      any_of(Found.Regions, [](const Region &R) { return R.ThreadLimit; }))
    return refuse("an inner parallel region has a 'num_threads' or 'if' "
                  "clause; remove it");
  if (Found.HasChunks && (K.Writes || any_of(Loops, [&](const WorkLoop &L) {
                            return carriesState(K.F, L, LI, Memory);
                          })))
    return refuse("its schedule has chunks, and an iteration may depend on the "
                  "one before; remove the 'schedule' and 'dist_schedule' "
                  "clauses");
  return Error::success();
}

} // namespace xteam
