// What has been proven of a kernel. Only fuse/prove writes these. Each "may"
// holds unless the opposite was proven, and takes one freedom from later steps.

#ifndef XTEAM_FUSE_MODEL_FACTS_H
#define XTEAM_FUSE_MODEL_FACTS_H

#include "KernelPlan.h"

#include <string>

namespace xteam::fuse {

/// What a kernel does besides storing the results of its reductions. Ordered:
/// each includes the one before.
enum class OtherEffects {
  None,
  /// It writes memory, but not after the results.
  WritesBeforeResults,
  /// It may write later, or print, which the host sees only when it waits for
  /// the kernel through the driver.
  Any,
};

struct Facts {
  /// How the body can tell which thread or team runs an iteration, in words for
  /// a remark. Empty if it cannot.
  std::string Observer;
  /// The body calls code that may need the runtime's state.
  bool NeedsRuntimeState = false;
  /// The loops may write memory that other threads can see.
  bool Writes = false;
  OtherEffects Effects = OtherEffects::None;
  /// A thread may spin until another has done something.
  bool Waits = false;
  /// A `distribute` loop may run more than once, in a loop of its team.
  bool RepeatsLoop = false;

  /// Code outside the `distribute` loops has an effect, once for each team.
  bool CountsTeams = false;
  /// Code in a region but outside its loops has one, once for each thread.
  bool CountsThreads = false;
  /// A region may run a loop after another or itself, with no barrier between.
  bool RegionRunsSeveralLoops = false;
  /// The kernel has no `teams`, and its one loop was spread over the grid.
  bool HasNoTeams = false;
  /// Of the team's variables that its threads share.
  uint64_t SharedBytes = 0;
  /// As in Constructs.
  bool GroupsHaveVariables = false;

  // These are proven later, on simplified code.

  /// A `distribute` loop may follow another or itself, and so read what the
  /// same iteration wrote before.
  bool RunsSeveralLoops = false;
  /// An iteration may leave something in its thread's own variables that later
  /// code can see.
  bool HasPrivateState = false;

  abi::TeamCount Counting = abi::TeamCount::Exact;

  bool isObserved() const { return !Observer.empty(); }
};

} // namespace xteam::fuse

#endif
