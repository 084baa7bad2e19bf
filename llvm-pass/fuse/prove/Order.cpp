#include "fuse/prove/Order.h"

#include "fuse/model/Record.h"
#include "support/Accesses.h"
#include "support/Memory.h"
#include "support/Updates.h"

namespace xteam::fuse {
namespace {

/// None unless the combiner applies one operator to each element of the item.
RecurKind operatorOf(const Reduction &R, unsigned Index) {
  Function *Combiner = createCombiner(R, Record::ofOne(R, Index));
  SmallSetVector<RecurKind, 2> Operators;
  for (Instruction &I : instructions(*Combiner)) {
    if (!I.mayWriteToMemory())
      continue;
    const auto U = matchUpdate(I);
    Operators.insert(U && U->source() ? U->Operator : RecurKind::None);
  }
  Combiner->eraseFromParent();
  return Operators.size() == 1 ? Operators.front() : RecurKind::None;
}

/// Finds what an iteration leaves in its thread's own variables.
class StateFinder {
public:
  StateFinder(Function &F, Mapping Map)
      : F(F), Map(Map), DT(F), LI(DT), Loops(findLoops(F)) {
    for (const Reduction &R : findReductions(F))
      for (auto [Index, Variable] : enumerate(R.items()))
        Items[Variable] = {R, operatorOf(R, Index)};
  }

  bool isOnlyUpdated(Value *Variable) const {
    const auto Accesses =
        Items.contains(Variable) ? accessesOf(Variable) : std::nullopt;
    if (!Accesses)
      return false;
    const Reduced Of = Items.lookup(Variable);
    SmallPtrSet<const Instruction *, 8> Updating;
    for (const Access &A : *Accesses)
      if (const auto U = matchUpdate(*A.User); U && U->Operator == Of.Operator)
        Updating.insert({U->Old, U->Store});
    return all_of(*Accesses, [&](const Access &A) {
      return Updating.contains(A.User) ||
             (A.Writes ? !isInLoopOf(Of.Over, A.User)
                       : readsTotal(Of, *A.User));
    });
  }

  bool hasPrivateState() const {
    const bool CarriesValue = any_of(Loops, [&](const LoopNest &Nest) {
      const Loop *L = Nest.loop(LI);
      return L && !L->getHeader()->phis().empty();
    });
    return CarriesValue || any_of(instructions(F), [&](Instruction &I) {
             return isa<AllocaInst>(I) &&
                    (Items.contains(&I) ? !isOnlyUpdated(&I)
                                        : isWrittenInLoop(I));
           });
  }

private:
  struct Reduced {
    Reduction Over;
    RecurKind Operator = RecurKind::None;
  };

  bool isWrittenInLoop(Instruction &Variable) const {
    const auto Accesses = accessesOf(&Variable);
    return !Accesses || any_of(*Accesses, [&](const Access &A) {
      return A.Writes && isInAny(Loops, A.User, LI);
    });
  }

  /// A loop that holds the whole reduction, as a loop over rows does, is not
  /// one of the reduction's own.
  bool isInLoopOf(const Reduction &R, const Instruction *I) const {
    return any_of(Loops, [&](const LoopNest &L) {
      return L.contains(I, LI) && !L.contains(R.Call, LI);
    });
  }

  /// The threads of a `distribute parallel for` reduce only their team's part.
  /// That stays hidden if it goes straight into the reduction across teams.
  bool readsTotal(const Reduced &Of, Instruction &Read) const {
    if (!DT.dominates(Of.Over.Call, &Read))
      return false;
    if (Of.Over.scope() != Scope::Parallel || !keepsTeams(Map))
      return true;
    return Of.Operator != RecurKind::None && isa<LoadInst>(Read) &&
           isOnlyCombined(Read, Of.Operator, [&](StoreInst &Merge) {
             return Items.lookup(objectOf(Merge.getPointerOperand()))
                        .Operator == Of.Operator;
           });
  }

  Function &F;
  Mapping Map;
  DominatorTree DT;
  LoopInfo LI;
  SmallVector<LoopNest> Loops;
  SmallDenseMap<const Value *, Reduced> Items;
};

} // namespace

Facts proveOrder(Function &F, Mapping Map, Facts OfBody) {
  const SmallVector<LoopNest> Loops = findLoops(F);
  OfBody.RunsSeveralLoops =
      OfBody.RepeatsLoop ||
      count_if(Loops, std::mem_fn(&LoopNest::isOuter)) > 1;
  OfBody.HasPrivateState =
      OfBody.SharedBytes != 0 || StateFinder(F, Map).hasPrivateState();
  return OfBody;
}

bool areOnlyUpdated(Function &F, Mapping Map, ArrayRef<Value *> Variables) {
  if (Variables.empty())
    return true;
  const StateFinder State(F, Map);
  return all_of(Variables, [&](Value *V) { return State.isOnlyUpdated(V); });
}

Reliance relianceOf(const LoopNest &Nest, const Facts &Known) {
  const Schedule Chunks = Nest.schedule();
  if (!Chunks)
    return Reliance::Never;
  // `schedule(static)` divides only a team's chunks into blocks, and without
  // `dist_schedule` nothing says how long those are. But a program that counts
  // its teams expects one chunk for each.
  if (Nest.isOuter() && !Chunks.OfTeams && isEven(Chunks.OfThreads))
    return Known.HasPrivateState ? Reliance::InFixedLaunch
                                 : Reliance::InOneTeam;
  // In any launch, the same iteration of two loops goes to the same team.
  const bool PairsLoops = Chunks.OfTeams && Known.RunsSeveralLoops;
  return Known.HasPrivateState || Known.Waits || Known.isObserved() ||
                 PairsLoops || mayExceedOne(Chunks.OfTeams) ||
                 mayExceedOne(Chunks.OfThreads)
             ? Reliance::Always
             : Reliance::InFixedLaunch;
}

bool hasDefaultSchedule(const LoopNest &Nest, Mapping Map) {
  const Schedule Chunks = Nest.schedule();
  if (!Chunks)
    return true;
  if (Nest.isOuter() && hasRows(Map))
    return false;
  if (Nest.level() == Level::Teams)
    return match(Chunks.OfTeams, m_One());
  return !Chunks.OfTeams && match(Chunks.OfThreads, m_One());
}

bool mayInterleave(const LoopNest &Nest, const Facts &Known, Mapping Map) {
  if (Nest.level() == Level::Own)
    return true;
  if (Known.isObserved() ||
      (Nest.level() == Level::Teams && Map != Mapping::ThreadPerTeam))
    return false;
  // Interleaved iterations are dealt out by default. Where that is the schedule
  // too, only writes could tell.
  return relianceOf(Nest, Known) != Reliance::Always ||
         (hasDefaultSchedule(Nest, Map) && !Known.Writes);
}

bool mayTakeRuns(const LoopNest &Nest, const Facts &Known) {
  const bool MayFollowLoop =
      Nest.isOuter() ? Known.RunsSeveralLoops : Known.RegionRunsSeveralLoops;
  return !(Known.Writes && MayFollowLoop) &&
         relianceOf(Nest, Known) != Reliance::Always;
}

} // namespace xteam::fuse
