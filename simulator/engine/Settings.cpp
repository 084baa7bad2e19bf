#include "Settings.h"
#include "Machine.h"

#include <charconv>
#include <cstdlib>
#include <cstring>
#include <optional>

namespace xteam::sim {

static std::optional<uint64_t> parseNumber(const char *Text) {
  const char *End = Text + std::strlen(Text);
  uint64_t Value = 0;
  const auto [Stop, Error] = std::from_chars(Text, End, Value);
  if (Error != std::errc() || Stop != End)
    return std::nullopt;
  return Value;
}

static uint64_t ownSetting(const char *Name, uint64_t Default) {
  const char *Text = std::getenv(Name);
  if (!Text || !*Text)
    return Default;
  if (const auto Value = parseNumber(Text))
    return *Value;
  fail(std::string(Name) + " must be a whole number, not '" + Text + "'");
}

/// libomptarget ignores values that are not positive numbers.
static uint64_t offloadSetting(const char *Name, uint64_t Default) {
  const char *Text = std::getenv(Name);
  const uint64_t Value = Text ? parseNumber(Text).value_or(0) : 0;
  return Value ? Value : Default;
}

static Settings readSettings() {
  const uint64_t Lanes = ownSetting("XTEAM_SIM_LANES", 0);
  if (Lanes && (Lanes < 8 || Lanes > MaxLanes || !std::has_single_bit(Lanes)))
    fail("XTEAM_SIM_LANES must be 8, 16, 32 or 64, not " +
         std::to_string(Lanes));
  return {.Seed = ownSetting("XTEAM_SIM_SEED", 0),
          .Lanes = Lanes,
          .PatienceMilliseconds = ownSetting("XTEAM_SIM_PATIENCE_MS", 10000),
          .MaxTeams = offloadSetting("OMP_NUM_TEAMS", INT32_MAX),
          .MaxThreads = offloadSetting("OMP_TEAMS_THREAD_LIMIT", MaxTeamSize),
          .HeapBytes = offloadSetting("LIBOMPTARGET_HEAP_SIZE", 8 << 20),
          .StackBytes = offloadSetting("LIBOMPTARGET_STACK_SIZE", 0)};
}

const Settings &settings() {
  static const Settings Values = readSettings();
  return Values;
}

} // namespace xteam::sim
