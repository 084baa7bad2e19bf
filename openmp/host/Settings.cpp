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

/// The position of the variable's value in Values. Unset and empty mean the
/// first.
static size_t readChoice(const char *Name,
                         std::initializer_list<std::string_view> Values) {
  std::string_view Value = variable(Name);
  const auto *Found =
      Value.empty() ? Values.begin() : std::ranges::find(Values, Value);
  if (Found != Values.end())
    return Found - Values.begin();
  std::string Message = std::string(Name) + " is '" + std::string(Value) +
                        "'; it must be one of:";
  for (std::string_view Each : Values)
    Message.append(" ").append(Each);
  fail(Message);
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
      .Trace = readChoice("XTEAM_TRACE", {"0", "1"}) != 0,
      .Reproducible = readChoice("XTEAM_REPRODUCIBLE", {"0", "1"}) != 0,
      .Wait = static_cast<WaitMode>(
          readChoice("XTEAM_WAIT", {"auto", "poll", "block"})),
      .TablePaths = std::string(variable("XTEAM_TABLE")),
      .NumTeams = readOpenMPCount("OMP_NUM_TEAMS"),
      .TeamsThreadLimit = readOpenMPCount("OMP_TEAMS_THREAD_LIMIT"),
      .HasTaskTeams =
          !std::getenv("KMP_TASKING") || variable("KMP_TASKING") == "2",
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
