// The OpenMP state of a team and of its threads. __kmpc_target_init sets it up.

#ifndef XTEAM_DEVICE_SUPPORT_STATE_H
#define XTEAM_DEVICE_SUPPORT_STATE_H

#include "support/Device.h"

namespace xteam::device {

/// Bits of a kernel's execution mode. A generic kernel that OpenMPOpt has made
/// SPMD has both.
using abi::LaunchEnvironment;

XTEAM_TEAM_VARIABLE(uint8_t, executionMode)
XTEAM_TEAM_VARIABLE(LaunchEnvironment *, launchEnvironment)

/// The task that a thread is running. Only the outermost parallel region can
/// have more than one thread. No thread touches another's.
struct TaskState {
  /// The level stays at this value in regions that are nested deeper.
  static constexpr uint16_t MaxLevel = 15;

  uint16_t LastOuterThread : 10;
  uint16_t Level : 4;
  uint16_t IsExplicit : 1;
  uint16_t IsFinal : 1;

  XTEAM_DEVICE static TaskState outermost(uint32_t Threads) {
    return {static_cast<uint16_t>(Threads - 1), 1, false, false};
  }
  /// After a reduction across teams, with which a kernel ends, the threads of a
  /// team take different paths and must not wait for each other.
  XTEAM_DEVICE static TaskState parted() { return {0, 0, false, true}; }
  XTEAM_DEVICE bool hasParted() const { return IsFinal && !IsExplicit; }

  XTEAM_DEVICE TaskState nested() const {
    return {LastOuterThread, min<uint16_t>(Level + 1, MaxLevel), false, false};
  }
};

template <class T> using PerThread = T[detail::max_team_size];

XTEAM_TEAM_VARIABLE(PerThread<TaskState>, taskStates)
XTEAM_DEVICE TaskState &currentTask() { return taskStates()[hardwareThread()]; }

/// This thread's place in the outermost parallel region.
XTEAM_DEVICE detail::place outerPlace() {
  const uint32_t Last = currentTask().LastOuterThread;
  return {Last ? hardwareThread() : 0, Last + 1};
}

/// This thread's place in the innermost parallel region.
XTEAM_DEVICE detail::place currentPlace() {
  return currentTask().Level == 1 ? outerPlace() : detail::place{0, 1};
}

XTEAM_DEVICE bool isSpmd() { return executionMode() & abi::SpmdMode; }

/// A generic kernel gives up one wave to its main thread.
XTEAM_DEVICE uint32_t workerCount() {
  return hardwareThreads() - min(hardwareThreads(), lane_count());
}

/// The most threads that a parallel region can have.
XTEAM_DEVICE uint32_t threadLimit() {
  if (isSpmd())
    return hardwareThreads();
  return workerCount() ? workerCount() : 1;
}

} // namespace xteam::device

#endif
