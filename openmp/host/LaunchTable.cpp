#include "LaunchTable.h"
#include "Settings.h"

#include <algorithm>
#include <cmath>

namespace xteam::host {

namespace {

struct LoopKey {
  std::string_view Name;
  uint32_t abi::KernelPlan::*Field;
  /// How much a factor of two counts in the distance between loops.
  float Weight;
};

constexpr std::array<LoopKey, 4> LoopKeys = {{
    {"bytes", &abi::KernelPlan::BytesPerIteration, 1},
    {"work", &abi::KernelPlan::WorkPerIteration, 1},
    {"accumulator", &abi::KernelPlan::AccumulatorBytes, 0.5},
    {"threads", &abi::KernelPlan::MaxThreads, 0.5},
}};

/// Measurements of a loop further away than this say little.
constexpr float MaxLoopDistance = 4;

constexpr std::string_view Magic = "xteam-launch-table";
constexpr std::string_view FormatVersion = "1";

} // namespace

static bool hasRows(const abi::KernelPlan &Plan) {
  return Plan.Shape == abi::LoopShape::Rows;
}

static float logOf(uint64_t Value) {
  return std::log2(static_cast<float>(std::max<uint64_t>(Value, 1)));
}

static std::array<float, 4> logKeysOf(const abi::KernelPlan &Plan) {
  std::array<float, 4> Logs = {};
  for (size_t I = 0; I < Logs.size(); ++I)
    Logs[I] = LoopKeys[I].Weight * logOf(Plan.*LoopKeys[I].Field);
  return Logs;
}

static std::string quoted(std::string_view Word) {
  return "'" + std::string(Word.substr(0, 40)) + "'";
}

static std::vector<std::string_view> splitWords(std::string_view Line) {
  constexpr std::string_view Blanks = " \t\r";
  Line = Line.substr(0, Line.find('#'));
  std::vector<std::string_view> Words;
  size_t Begin = Line.find_first_not_of(Blanks);
  while (Begin != std::string_view::npos) {
    size_t End = Line.find_first_of(Blanks, Begin);
    Words.push_back(Line.substr(Begin, End - Begin));
    Begin = Line.find_first_not_of(Blanks, End);
  }
  return Words;
}

template <typename... Kinds>
static std::optional<Strategy> parseStrategy(std::string_view Name,
                                             std::variant<Kinds...> /*All*/) {
  for (Strategy Finish : {Strategy(Kinds())...})
    if (nameOf(Finish) == Name)
      return Finish;
  return std::nullopt;
}

LaunchTable::Problem LaunchTable::readDevice(const Words &Line) {
  if (Line.size() < 2 || Line[0] != "device")
    return "expected 'device' and the name of a device";
  DeviceName = Line[1];
  for (size_t I = 2; I < Line.size(); ++I)
    DeviceName.append(" ").append(Line[I]);
  return std::nullopt;
}

LaunchTable::Problem LaunchTable::readLoop(const Words &Line) {
  if (Line.size() != 2 + (2 * LoopKeys.size()))
    return "expected 'loop SHAPE bytes N work N accumulator N threads N'";
  if (Line[1] != "grid" && Line[1] != "rows")
    return "the shape " + quoted(Line[1]) + " is neither grid nor rows";

  abi::KernelPlan Plan = {};
  for (size_t I = 0; I < LoopKeys.size(); ++I) {
    std::optional<uint64_t> Value = parseNumber(Line[3 + (2 * I)]);
    if (Line[2 + (2 * I)] != LoopKeys[I].Name || !Value || *Value > UINT32_MAX)
      return "expected " + quoted(LoopKeys[I].Name) + " and a number";
    Plan.*LoopKeys[I].Field = *Value;
  }
  Loops.push_back({Line[1] == "rows",
                   Plan.AccumulatorBytes != 0,
                   Plan.MaxThreads,
                   logKeysOf(Plan),
                   {}});
  return std::nullopt;
}

LaunchTable::Problem LaunchTable::readRow(const Words &Line, uint32_t Number) {
  std::optional<uint64_t> TripCount = parseNumber(Line[0]);
  if (!TripCount)
    return "expected 'loop' or a trip count, found " + quoted(Line[0]);
  if (Loops.empty())
    return "a row comes before the first 'loop' line";
  if (Line.size() < 3 || Line.size() % 2 == 0)
    return "expected pairs of a strategy and TEAMSxTHREADS";

  TableRow Row = {Number, Loops.back().MaxThreads, logOf(*TripCount), {}};
  for (size_t I = 1; I < Line.size(); I += 2) {
    std::optional<Strategy> Finish = parseStrategy(Line[I], Strategy());
    if (!Finish)
      return "unknown strategy " + quoted(Line[I]);
    std::string_view Grid = Line[I + 1];
    size_t Cross = Grid.find('x');
    uint64_t Teams = parseNumber(Grid.substr(0, Cross)).value_or(0);
    uint64_t Threads = parseNumber(Grid.substr(Cross + 1)).value_or(0);
    if (Cross == std::string_view::npos || Teams == 0 || Teams > INT32_MAX ||
        Threads == 0 || Threads > abi::MaxTeamSize)
      return "expected TEAMSxTHREADS with 1 to 1024 threads, found " +
             quoted(Grid);
    Row.Candidates.push_back({*Finish, static_cast<uint32_t>(Teams),
                              static_cast<uint32_t>(Threads)});
  }
  Loops.back().Rows.push_back(std::move(Row));
  return std::nullopt;
}

static std::optional<std::string>
checkVersion(const std::vector<std::string_view> &Line) {
  if (Line.size() != 2 || Line[0] != Magic)
    return "not a launch table: expected " + quoted(Magic) + " and a version";
  if (Line[1] != FormatVersion)
    return "format version " + quoted(Line[1]) + " is not " +
           quoted(FormatVersion) + "; run xteam-tune again";
  return std::nullopt;
}

std::variant<LaunchTable, TableError>
LaunchTable::parse(std::string_view Text) {
  if (constexpr std::string_view ByteOrderMark = "\xEF\xBB\xBF";
      Text.starts_with(ByteOrderMark))
    Text.remove_prefix(ByteOrderMark.size());

  LaunchTable Table;
  uint32_t Number = 0;
  uint32_t LinesRead = 0;
  while (!Text.empty()) {
    size_t Length = std::min(Text.find('\n'), Text.size() - 1) + 1;
    Words Line = splitWords(Text.substr(0, Text.find('\n')));
    Text.remove_prefix(Length);
    ++Number;
    if (Line.empty())
      continue;

    Problem Found;
    if (++LinesRead == 1)
      Found = checkVersion(Line);
    else if (LinesRead == 2)
      Found = Table.readDevice(Line);
    else if (Line[0] == "loop")
      Found = Table.readLoop(Line);
    else
      Found = Table.readRow(Line, Number);
    if (Found)
      return TableError{Number, *Found};
  }
  if (Table.Loops.empty() || Table.Loops.back().Rows.empty())
    return TableError{std::max(Number, 1U), "the table ends without a row"};
  return Table;
}

const TableRow *LaunchTable::nearestRow(const abi::KernelPlan &Plan,
                                        uint64_t TripCount) const {
  std::array<float, 4> Wanted = logKeysOf(Plan);
  const Loop *Nearest = nullptr;
  float Shortest = MaxLoopDistance;
  for (const Loop &Each : Loops) {
    if (Each.HasRows != hasRows(Plan) || Each.Rows.empty() ||
        Each.HasReduction != (Plan.AccumulatorBytes != 0))
      continue;
    float Distance = 0;
    for (size_t I = 0; I < Wanted.size(); ++I)
      Distance += std::abs(Each.LogKeys[I] - Wanted[I]);
    if (Distance < Shortest) {
      Shortest = Distance;
      Nearest = &Each;
    }
  }
  if (!Nearest)
    return nullptr;

  float LogTripCount = logOf(TripCount);
  return &*std::min_element(Nearest->Rows.begin(), Nearest->Rows.end(),
                            [&](const TableRow &A, const TableRow &B) {
                              return std::abs(A.LogTripCount - LogTripCount) <
                                     std::abs(B.LogTripCount - LogTripCount);
                            });
}

std::string LaunchTable::formatHeader(std::string_view DeviceName) {
  return std::string(Magic) + " " + std::string(FormatVersion) + "\ndevice " +
         std::string(DeviceName);
}

std::string LaunchTable::formatLoop(const abi::KernelPlan &Plan) {
  std::string Line = hasRows(Plan) ? "loop rows" : "loop grid";
  for (const LoopKey &Key : LoopKeys)
    Line += " " + std::string(Key.Name) + " " + std::to_string(Plan.*Key.Field);
  return Line;
}

std::string LaunchTable::formatRow(uint64_t TripCount,
                                   const std::vector<LaunchShape> &Candidates) {
  std::string Line = std::to_string(TripCount);
  for (const LaunchShape &Shape : Candidates)
    Line += "  " + std::string(nameOf(Shape.Finish)) + " " +
            std::to_string(Shape.Teams) + "x" + std::to_string(Shape.Threads);
  return Line;
}

} // namespace xteam::host
