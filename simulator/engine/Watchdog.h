// Tells spin loops that will end from those that never will.

#ifndef XTEAM_SIMULATOR_ENGINE_WATCHDOG_H
#define XTEAM_SIMULATOR_ENGINE_WATCHDOG_H

#include "Settings.h"

#include <algorithm>
#include <chrono>
#include <cstring>
#include <unordered_map>

namespace xteam::sim {

/// A launch is stuck when, for a long time, no thread has ended and all that
/// threads poll has kept its value. Time counts, not steps, because the host or
/// another launch may be the one to end the wait.
class Watchdog {
public:
  void noteProgress() { QuietPolls = 0; }

  bool isStuckAfterPoll(const void *Address, size_t Bytes) {
    if (++QuietPolls < UnwatchedPolls)
      return false;
    if (QuietPolls == UnwatchedPolls) {
      Seen.clear();
      Since = Clock::now();
    }
    uint64_t Value = 0;
    std::memcpy(&Value, Address, std::min(Bytes, sizeof(Value)));
    if (Seen.try_emplace(Address, Value).first->second != Value ||
        Seen.size() > MaxWatchedAddresses) {
      noteProgress();
      return false;
    }
    return QuietPolls % UnwatchedPolls == 0 &&
           Clock::now() - Since >
               std::chrono::milliseconds(settings().PatienceMilliseconds);
  }

private:
  using Clock = std::chrono::steady_clock;
  static constexpr uint64_t UnwatchedPolls = 1 << 18;
  /// A loop over more addresses than this is working, not waiting.
  static constexpr size_t MaxWatchedAddresses = 1 << 13;

  uint64_t QuietPolls = 0;
  Clock::time_point Since;
  std::unordered_map<const void *, uint64_t> Seen;
};

} // namespace xteam::sim

#endif
