#include "fuse/prove/Prove.h"

#include "fuse/model/Kernel.h"
#include "fuse/prove/Counts.h"
#include "fuse/prove/Order.h"
#include "fuse/prove/TeamCode.h"
#include "support/Accesses.h"
#include "support/CallEffects.h"
#include "support/LoopAnalyses.h"
#include "llvm/Demangle/Demangle.h"

namespace xteam::fuse {

static CallKind kindOf(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  return std::max(Call ? classify(*Call) : CallKind::Computes,
                  usesSharedMemory(I) ? CallKind::ObservesThread
                                      : CallKind::Computes);
}

static std::string describeObserver(const Instruction &I) {
  if (!isa<CallBase>(I) || usesSharedMemory(I))
    return "uses team-local memory";
  const StringRef Name = calleeName(I);
  return Name.empty() ? "makes an indirect call or holds assembly"
                      : "calls '" + demangle(Name) + "'";
}

/// An observer gets true answers only where the program's teams are the
/// hardware's, and for threads only in a region that has them all.
static Error checkObserver(const Instruction &I, CallKind Kind, Mapping Map,
                           const Region *Within) {
  const std::string Observer = "it " + describeObserver(I) +
                               ", which may tell one thread from another, ";
  if (!keepsTeams(Map))
    return refuse(Observer + "in a plain 'distribute' loop; define what it "
                             "calls in this file, or use 'distribute parallel "
                             "for'");
  const bool IsAsWritten = Map == Mapping::TeamPerTeam;
  if (Kind == CallKind::ObservesTeam ||
      (Kind == CallKind::AsksThread && IsAsWritten))
    return Error::success();
  if (!Within)
    return refuse(Observer +
                  "outside its parallel regions; move that into one");
  // The runtime's state describes one region with all threads, and none of the
  // constructs in it. A lock needs to know of neither.
  const bool AsksState =
      Kind == CallKind::Unknown &&
      !kmpc::isCall(&I,
                    {Fn::Critical, Fn::EndCritical, Fn::ActiveLanes,
                     Fn::SyncWarp, Fn::HardwareThread, Fn::HardwareTeamSize});
  if (Within->Limit && (!IsAsWritten || AsksState))
    return refuse(Observer + "under 'num_threads' or 'if'; use 'thread_limit'");
  if (AsksState && !Within->IsCombined)
    return refuse(
        Observer +
        "in a plain 'parallel' region; define what it calls in this file");
  return Error::success();
}

static OtherEffects effectsOf(const Instruction &I, CallKind Kind,
                              const std::optional<BlockRange> &Merge,
                              const MemoryVisibility &Memory,
                              const DominatorTree &DT) {
  if (Kind == CallKind::Acts || Kind == CallKind::Unknown)
    return OtherEffects::Any;
  if (!Merge)
    return OtherEffects::WritesBeforeResults;
  if (!Memory.isSideEffect(I) || Merge->contains(&I, DT))
    return OtherEffects::None;
  return isPotentiallyReachable(Merge->Exit, I.getParent(), nullptr, &DT)
             ? OtherEffects::Any
             : OtherEffects::WritesBeforeResults;
}

static bool mayRunAgain(const LoopNest &Nest, const LoopInfo &LI) {
  const Value *Chunk = Nest.schedule().OfTeams;
  // The loop over a team's chunks is a part of the construct.
  const unsigned OwnLoops =
      Nest.level() == Level::Grid && Chunk && !isEven(Chunk);
  BasicBlock *Start = Nest.Begin->getParent();
  return Nest.isOuter() && (LI.getLoopDepth(Start) > OwnLoops ||
                            (hasIrregularCycle(*Start->getParent(), LI) &&
                             any_of(successors(Start), [&](BasicBlock *Next) {
                               return isPotentiallyReachable(Next, Start);
                             })));
}

Expected<Facts> proveBody(Function &F, const Constructs &Found) {
  const DominatorTree DT(F);
  const LoopInfo LI(DT);
  const MemoryVisibility Memory(F);
  const SmallVector<LoopNest> Loops = findLoops(F);

  Facts Known;
  for (const Instruction &I : instructions(F)) {
    // This query only supplies other calls of the runtime, which are judged.
    if (!DT.isReachableFromEntry(I.getParent()) ||
        kmpc::isCall(&I, Fn::GlobalThreadNumber))
      continue;
    const CallKind Kind = kindOf(I);
    if (Kind >= CallKind::ObservesTeam) {
      if (Error Refusal =
              checkObserver(I, Kind, Found.Map, Found.regionOf(&I, DT)))
        return Refusal;
      Known.Observer = describeObserver(I);
      Known.NeedsRuntimeState |= Kind == CallKind::Unknown;
    }
    Known.Effects = std::max(Known.Effects,
                             effectsOf(I, Kind, Found.TeamsMerge, Memory, DT));
    Known.Writes |= Memory.isSideEffect(I) && isInAny(Loops, &I, LI);
  }

  if (keepsTeams(Found.Map) && Found.Map != Mapping::TeamPerTeam &&
      threadsUpdateTeamItem(F, LI))
    return refuse("its threads update an item of the teams reduction together; "
                  "add a 'reduction' clause to the loop");
  Known.SharedBytes = Found.SharedBytes;
  Known.GroupsHaveVariables = Found.GroupsHaveVariables;
  findCounts(F, Found, Known);
  if (hasRows(Found.Map) && Known.CountsThreads &&
      (Found.RegionsAreNested ||
       any_of(Found.Regions, [](const Region &R) { return R.Limit; })))
    return refuse("it counts the threads of a region");

  Known.RepeatsLoop =
      any_of(Loops, [&](const LoopNest &L) { return mayRunAgain(L, LI); });
  for (const Instruction *Wait : findWaits(F)) {
    // The threads that repeat the wait would not all see the same value.
    if (repeatsTeamCode(Found.Map) && Found.isTeamCode(Wait, DT))
      return refuse("it may wait for another team outside its parallel "
                    "regions; move that loop into one");
    Known.Waits = true;
  }

  Expected<TeamEffects> OfTeam = findTeamEffects(F, Found);
  if (!OfTeam)
    return OfTeam.takeError();
  Known.Writes |= !OfTeam->Writes.empty();
  return Known;
}

} // namespace xteam::fuse
