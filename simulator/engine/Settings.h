// The environment variables that the simulator reads.

#ifndef XTEAM_SIMULATOR_ENGINE_SETTINGS_H
#define XTEAM_SIMULATOR_ENGINE_SETTINGS_H

#include <cstdint>

namespace xteam::sim {

struct Settings {
  uint64_t Seed;
  /// Zero if not set.
  uint64_t Lanes;
  uint64_t PatienceMilliseconds;

  // These belong to libomptarget, whose GPU plugins would read them.
  uint64_t MaxTeams;
  uint64_t MaxThreads;
  uint64_t HeapBytes;
  /// Zero if not set.
  uint64_t StackBytes;
};

const Settings &settings();

} // namespace xteam::sim

#endif
