#include "RowLaunch.h"
#include "Rows.h"

#include <algorithm>
#include <bit>

namespace xteam::host {

namespace {

/// Where only the kernel knows a row's length, few rows are presumably long.
constexpr uint64_t AssumedElements = 1 << 20, AssumedLength = 512;
/// A shorter row takes one team less time than the step across teams.
constexpr uint64_t ShortestSplitRow = 16 << 10;
/// What each thread of a part should have of its row, at least.
constexpr uint64_t ElementsPerThreadOfPart = 8;
/// With larger teams, a compute unit has no second row to work on while one
/// waits at a barrier.
constexpr uint32_t LargestTeamForManyRows = 512;
/// From here on, the start and end of several rounds of teams cost nothing.
constexpr uint64_t ManyElements = 1 << 26;

class RowSizer {
public:
  RowSizer(const abi::KernelPlan &Plan, const RowWork &Work)
      : Plan(Plan), Work(Work),
        Length(Work.Length != 0
                   ? Work.Length
                   : std::max(AssumedElements / Work.Rows, AssumedLength)),
        Room(ThreadsPerUnit * Work.ComputeUnits),
        Usual(std::min(abi::PortableTeamSize, Work.MaxThreads)),
        MostTeams(std::min<uint64_t>(Work.Rows, Work.MaxTeams)),
        IsLong(Length >= ManyElements / Work.Rows) {}

  RowGrid choose() const {
    if (const uint64_t Parts = partsPerRow(); Parts > 1)
      return {Work.Rows * Parts, Usual, true};
    // Lanes that add in order all do the same, so few of them fill the adders.
    const uint64_t Fill = addsInOrder() ? Room / 4 : Room;
    uint32_t Lanes = abi::lanesForRow(
        Work.Rows, Length, std::max(Plan.LengthPerLane, 1U), Fill, Plan.Groups);
    const bool GetsTeam =
        Plan.Groups == abi::RowGroup::WholeTeam ||
        (!addsInOrder() &&
         Lanes > abi::MaxLanesPerRow *
                     (IsLong || Work.Rows * Lanes <= Room ? 1 : 2));
    if (!GetsTeam)
      Lanes = std::min(Lanes, abi::MaxLanesPerRow);
    const uint32_t Threads =
        GetsTeam ? teamForOneRow(Lanes) : teamForGroupsOf(Lanes);
    const uint64_t Needed =
        GetsTeam ? Work.Rows
                 : divideUp(Work.Rows, std::max(Threads / Lanes, 1U));
    return {std::min({Needed,
                      rounds() * Room / std::max(Threads, abi::MaxLanesPerRow),
                      MostTeams}),
            Threads};
  }

private:
  bool addsInOrder() const { return Plan.Groups == abi::RowGroup::FewLanes; }

  uint64_t partsPerRow() const {
    // A team of one thread runs its row in order.
    if (!Plan.CanSplitRows || addsInOrder() || Usual == 1 ||
        Work.Rows > abi::MaxSplitRows || Length < ShortestSplitRow)
      return 1;
    const uint64_t Teams = std::min<uint64_t>(Room / Usual, Work.MaxTeams);
    return std::min(Teams / Work.Rows,
                    Length / Usual / ElementsPerThreadOfPart);
  }

  uint32_t teamForOneRow(uint32_t Lanes) const {
    const uint64_t Largest = std::max<uint64_t>(
        LargestTeamForManyRows, std::bit_floor(Room / MostTeams));
    return std::min<uint64_t>(
        {std::max(Lanes, abi::MaxLanesPerRow), Largest, Work.MaxThreads});
  }

  /// Smaller teams reach more compute units, and stage longer chunks. But a few
  /// teams' worth of rows would lose more in the grid step.
  uint32_t teamForGroupsOf(uint32_t Lanes) const {
    const uint64_t Wanted = std::min<uint64_t>(
        Work.ComputeUnits * (addsInOrder() ? 3 : 1), Work.MaxTeams / 2);
    const uint64_t All = Work.Rows * Lanes;
    uint32_t Threads = Usual;
    while (Threads > abi::WidestWave && Threads % 2 == 0 &&
           All > uint64_t{4} * Usual && All / Threads < Wanted)
      Threads /= 2;
    return Threads;
  }

  /// Teams that start as others end even out rows of different lengths.
  uint64_t rounds() const {
    if (Work.Length == 0)
      return Plan.AccumulatorBytes != 0 ? 2 : 8;
    return IsLong && Plan.AccumulatorBytes == 0 ? 8 : 1;
  }

  const abi::KernelPlan &Plan;
  const RowWork &Work;
  uint64_t Length;
  /// The threads that the device holds at once.
  uint64_t Room;
  uint32_t Usual;
  uint64_t MostTeams;
  bool IsLong;
};

} // namespace

RowGrid chooseRowGrid(const abi::KernelPlan &Plan, const RowWork &Work) {
  return RowSizer(Plan, Work).choose();
}

} // namespace xteam::host
