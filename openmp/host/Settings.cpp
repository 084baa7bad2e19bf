#include "Settings.h"

#include <algorithm>
#include <charconv>
#include <cstdio>
#include <cstdlib>

namespace xteam::host {

static std::string_view variable(const char *Name) {
  const char *Value = std::getenv(Name);
  return Value ? Value : "";
}

/// Whether the variable has the value On. Unset and empty mean Off.
static bool readSwitch(const char *Name, const char *Off, const char *On) {
  std::string_view Value = variable(Name);
  if (!Value.empty() && Value != Off && Value != On)
    fail(std::string(Name) + " is '" + std::string(Value) + "'; it must be " +
         Off + " or " + On);
  return Value == On;
}

/// Reads one of OpenMP's own variables. libomp reports those that are bad.
static uint32_t readOpenMPCount(const char *Name) {
  const char *Value = std::getenv(Name);
  return Value
             ? std::clamp(std::strtol(Value, nullptr, 10), 0L, long{INT32_MAX})
             : 0;
}

const Settings &settings() {
  // Never destroyed, because static destructors may launch kernels.
  static const Settings &Read = *new Settings{
      .Trace = readSwitch("XTEAM_TRACE", "0", "1"),
      .Reproducible = readSwitch("XTEAM_REPRODUCIBLE", "0", "1"),
      .BlockingWait = readSwitch("XTEAM_WAIT", "auto", "block"),
      .TablePaths = std::string(variable("XTEAM_TABLE")),
      .NumTeams = readOpenMPCount("OMP_NUM_TEAMS"),
      .TeamsThreadLimit = readOpenMPCount("OMP_TEAMS_THREAD_LIMIT"),
  };
  return Read;
}

std::optional<uint64_t> parseNumber(std::string_view Text) {
  uint64_t Value = 0;
  auto [End, Error] = std::from_chars(Text.begin(), Text.end(), Value);
  if (Error != std::errc() || End != Text.end())
    return std::nullopt;
  return Value;
}

void fail(const std::string &Message) {
  std::fprintf(stderr, "xteam: error: %s\n", Message.c_str());
  // Exit handlers would tear down libomptarget under other threads' launches.
  std::fflush(nullptr);
  std::_Exit(EXIT_FAILURE);
}

} // namespace xteam::host
