// What a thread can ask about itself, on either vendor's GPU.

#ifndef XTEAM_SIMULATOR_ENGINE_QUERIES_H
#define XTEAM_SIMULATOR_ENGINE_QUERIES_H

#include "Machine.h"

#include <chrono>

/// Exports a function without parameters.
#define SIM_QUERY(Name, Result, Value)                                         \
  SIM_EXPORT(Name, Result, ()) { return Value; }

/// Exports `Value(Axis)` once for each axis.
#define SIM_QUERY_AXES(Name, Value)                                            \
  SIM_QUERY(Name ".x", uint32_t, Value(0))                                     \
  SIM_QUERY(Name ".y", uint32_t, Value(1))                                     \
  SIM_QUERY(Name ".z", uint32_t, Value(2))

namespace xteam::sim {

inline const Grid &grid() { return Current->launch().Shape; }
inline uint32_t teamSize(unsigned Axis) { return grid().Threads[Axis]; }
inline uint32_t teamCount(unsigned Axis) { return grid().Teams[Axis]; }

inline uint32_t threadId(unsigned Axis) {
  return coordinate(Current->Rank, grid().Threads, Axis);
}

inline uint32_t teamId(unsigned Axis) {
  return coordinate(Current->team().Rank, grid().Teams, Axis);
}

inline uint32_t waveId() { return Current->Rank / grid().Lanes; }
inline LaneMask lowerLanes() { return laneBit(Current->Lane) - 1; }

inline bool isShared(const char *Address) {
  return static_cast<uint64_t>(Address - Current->Shared) <
         MaxSharedSlots * SharedSlotBytes;
}

inline bool isPrivate(const char *Address) {
  return static_cast<size_t>(Address - Current->Private) <
         Current->launch().Memory.stackBytes();
}

/// Every clock of the device counts nanoseconds.
inline uint64_t readClock() {
  return std::chrono::nanoseconds(
             std::chrono::steady_clock::now().time_since_epoch())
      .count();
}

} // namespace xteam::sim

#endif
