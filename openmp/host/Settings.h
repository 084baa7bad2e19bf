// What the environment asks of the host library.

#ifndef XTEAM_HOST_SETTINGS_H
#define XTEAM_HOST_SETTINGS_H

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace xteam::host {

/// In the order of XTEAM_WAIT's values.
enum class WaitMode {
  /// Poll on NVIDIA devices whose context spins anyway.
  Auto,
  /// Poll on every device.
  Poll,
  /// Leave waiting as libomptarget sets it up.
  Block,
};

struct Settings {
  bool Trace = false;
  bool Reproducible = false;
  WaitMode Wait = WaitMode::Auto;
  /// Launch tables to try before the built-in ones, separated by colons.
  std::string TablePaths;
  /// OMP_NUM_TEAMS and OMP_TEAMS_THREAD_LIMIT; zero if unset.
  uint32_t NumTeams = 0;
  uint32_t TeamsThreadLimit = 0;
  /// False if KMP_TASKING has libomp run tasks in another than its usual way.
  bool HasTaskTeams = true;
};

/// Read once. A bad XTEAM_ value ends the program.
const Settings &settings();

/// A decimal number with nothing around it.
std::optional<uint64_t> parseNumber(std::string_view Text);

/// Prints the message and ends the program.
[[noreturn]] void fail(const std::string &Message);

} // namespace xteam::host

#endif
