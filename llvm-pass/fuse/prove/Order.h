// May an iteration rely on an earlier one? That takes state which outlasts an
// iteration, and a schedule or a launch that says who runs what.
// And may it wait for another? Lanes of one wave cannot on every GPU.

#ifndef XTEAM_FUSE_PROVE_ORDER_H
#define XTEAM_FUSE_PROVE_ORDER_H

#include "fuse/model/Facts.h"
#include "fuse/model/LoopNest.h"
#include "fuse/model/Mapping.h"

namespace xteam::fuse {

/// Adds the facts that only simplified code shows.
Facts proveOrder(Function &F, Mapping Map, Facts OfBody);

/// Whether `Variables` are reduction items whose partial values no code can
/// see, and that are only updated by their operators. It then does not matter
/// which thread makes an update.
bool areOnlyUpdated(Function &F, Mapping Map, ArrayRef<Value *> Variables);

/// Whether the program could tell if it did not get its schedules. Loops with
/// the same schedule may hand their state on, so this is of all loops together.
inline bool mayNoticeSchedules(const Facts &Known) {
  return Known.HasPrivateState || Known.Writes || Known.isObserved();
}

/// When a loop must deal out its iterations as its schedule says.
enum class Reliance {
  Never,
  /// If the program asks for a single team.
  InOneTeam,
  /// If the program fixes the number of teams, or for a loop over a row's lanes
  /// the number of threads. Otherwise each iteration might have run alone.
  InFixedLaunch,
  Always,
};

Reliance relianceOf(const LoopNest &Nest, const Facts &Known);

/// Whether the loop's schedule is what it would get without one.
bool hasDefaultSchedule(const LoopNest &Nest, Mapping Map);

/// Whether, in some launches, a thread may move the loads and stores of its
/// iterations past those of its earlier ones.
bool mayInterleave(const LoopNest &Nest, const Facts &Known, Mapping Map);

/// Whether a thread may take a run of consecutive iterations in place of one.
bool mayTakeRuns(const LoopNest &Nest, const Facts &Known);

/// Null unless `L` is an atomic update that tries again with the value that it
/// found. That fails only when another thread has succeeded, so it is no wait.
AtomicCmpXchgInst *findRetriedExchange(const Loop &L);

/// The atomic and volatile reads, fences and calls in `F` that may be repeated
/// until another thread has done something.
SmallVector<const Instruction *> findWaits(Function &F);

} // namespace xteam::fuse

#endif
