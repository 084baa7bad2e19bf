// What a task can set or ask, and few do: its internal control variables, and
// its level in a deep nest of regions. Only code that may use them keeps them
// for each thread.

#ifndef XTEAM_DEVICE_SUPPORT_SETTINGS_H
#define XTEAM_DEVICE_SUPPORT_SETTINGS_H

#include "support/State.h"

// The link replaces each call with a constant: whether the function that it was
// inlined into can reach an omp_* routine that needs this state.
extern "C" bool __kmpc_may_use_settings();
extern "C" bool __kmpc_may_ask_level();

namespace xteam::device {

/// The values of omp_sched_t.
enum ScheduleKind : uint32_t {
  StaticSchedule = 1,
  DynamicSchedule,
  GuidedSchedule,
  AutoSchedule,
  MonotonicBit = 1U << 31,
};

/// A task starts with those of the task that creates it.
struct Settings {
  static constexpr uint16_t AllThreads = UINT16_MAX;

  /// The team size of a parallel region without a num_threads clause.
  uint16_t Threads;
  uint8_t MaxActiveLevels;
  // What schedule(runtime) means.
  uint8_t Kind : 7;
  uint8_t IsMonotonic : 1;
  int32_t Chunk;

  XTEAM_DEVICE static Settings initial() {
    return {AllThreads, 1, StaticSchedule, false, 1};
  }
};

/// Those of the task that runs outside any parallel region.
XTEAM_TEAM_VARIABLE(Settings, teamSettings)
XTEAM_TEAM_VARIABLE(PerThread<Settings>, threadSettings)

XTEAM_DEVICE Settings &ownSettings() {
  return threadSettings()[hardwareThread()];
}
XTEAM_DEVICE Settings &currentSettings() {
  return currentTask().Level ? ownSettings() : teamSettings();
}

/// Holds the level where TaskState cannot.
XTEAM_TEAM_VARIABLE(PerThread<uint16_t>, deepLevels)
XTEAM_DEVICE uint16_t &deepLevel() { return deepLevels()[hardwareThread()]; }

XTEAM_DEVICE int nestingLevel() {
  const uint16_t Level = currentTask().Level;
  return Level < TaskState::MaxLevel ? Level : deepLevel();
}

} // namespace xteam::device

#endif
