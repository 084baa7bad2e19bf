// Finds out what a kernel's code does, and whether it can tell which thread or
// team runs it.

#include "Recognise.h"

#include "reduce/prove/Waits.h"
#include "reduce/support/Calls.h"
#include "reduce/support/LoopFacts.h"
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

/// Only in a grid loop are the program's threads and teams the hardware's.
static Error checkObserver(const Kernel &K, const Instruction &I, CallKind Kind,
                           const Region *Within) {
  const std::string Observer =
      "it " + describe(I) + ", which may tell one thread from another, ";
  if (K.Plan.Shape != abi::LoopShape::Grid)
    return refuse(Observer + "in a plain 'distribute' loop; define what it "
                             "calls in this file, or use 'distribute parallel "
                             "for'");
  if (Kind == CallKind::ObservesTeam)
    return Error::success();
  if (!Within)
    return refuse(Observer + "outside its loops; move that into a loop");
  if (Within->ThreadLimit)
    return refuse(Observer + "under 'num_threads' or 'if'; use 'thread_limit'");
  return Error::success();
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

static bool mayRunAgain(const WorkLoop &Work, const LoopInfo &LI) {
  const Value *Chunk = Work.schedule().OfTeams;
  // The loop over a team's chunks is a part of the construct.
  const unsigned OwnLoops =
      Work.level() == Level::Grid && Chunk && !isEven(Chunk);
  return Work.isOuter() &&
         (LI.getLoopDepth(Work.Begin->getParent()) > OwnLoops ||
          (hasIrregularCycle(*Work.Begin->getFunction(), LI) &&
           any_of(successors(Work.Begin->getParent()), [&](BasicBlock *Next) {
             return isPotentiallyReachable(Next, Work.Begin->getParent());
           })));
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
      if (Error Refusal = checkObserver(K, I, Kind, Found.regionOf(&I, DT)))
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
  K.RepeatsLoop =
      any_of(Loops, [&](const WorkLoop &L) { return mayRunAgain(L, LI); });
  for (const Instruction *Wait : findWaits(K.F)) {
    // The threads that repeat it would not all see the same value.
    if (K.Replicates && Found.isSequential(Wait, DT))
      return refuse("it may wait for another team outside its parallel "
                    "regions; move that loop into one");
    K.Waits = true;
  }
  return Error::success();
}

} // namespace xteam
