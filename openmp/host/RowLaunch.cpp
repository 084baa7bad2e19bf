#include "RowLaunch.h"
#include "Rows.h"

#include <algorithm>
#include <bit>
#include <cstdlib>

namespace xteam::host {

namespace {
static uint64_t X(const char *N, long D) {
  const char *V = getenv(N);
  return V ? atol(V) : D;
} // TUNE

/// What a compute unit holds of a kernel with 64 registers.
constexpr uint64_t ThreadsPerUnit = 1024;
/// Fewer rows than fill this many elements are presumably long.
constexpr uint64_t AssumedElements = 1 << 20, AssumedLength = 512;

} // namespace

static uint64_t divideUp(uint64_t Value, uint64_t Divisor) {
  return (Value + Divisor - 1) / Divisor;
}

/// One if a row is not worth the step across its teams.
static uint64_t partsPerRow(const abi::KernelPlan &Plan, const RowWork &Work,
                            uint64_t Length, uint32_t Threads) {
  if (!Plan.CanSplitRows || Work.Rows > abi::MaxSplitRows ||
      Length < X("XSL", 32768))
    return 1;
  const uint64_t Teams = std::min<uint64_t>(X("XST", 2) * ThreadsPerUnit *
                                                Work.ComputeUnits / Threads,
                                            Work.MaxTeams);
  return std::max<uint64_t>(std::min(Teams / Work.Rows, Length / Threads / 8),
                            1);
}

RowGrid chooseRowGrid(const abi::KernelPlan &Plan, const RowWork &Work) {
  const uint64_t Length =
      Work.Length != 0 ? Work.Length
                       : std::max(AssumedElements / Work.Rows, AssumedLength);
  const uint64_t Room = ThreadsPerUnit * Work.ComputeUnits;
  const uint32_t Usual =
      std::min<uint32_t>(X("XU", abi::PortableTeamSize), Work.MaxThreads);
  if (const uint64_t Parts = partsPerRow(Plan, Work, Length, Usual); Parts > 1)
    return {Work.Rows * Parts, Usual, true};

  uint32_t Lanes =
      abi::lanesForRow(Work.Rows, Length, std::max(Plan.LengthPerLane, 1U),
                       Room * X("XR", 1), Plan.Groups);
  const uint64_t TeamsAtMost = std::min<uint64_t>(Work.Rows, Work.MaxTeams);
  uint32_t Threads = Usual;
  if (Plan.Groups == abi::RowGroup::WholeTeam) {
    Lanes = Threads = std::min(
        std::clamp(Lanes, 32U, Work.Length != 0 ? abi::MaxTeamSize : Usual),
        Work.MaxThreads);
  } else if (Lanes > X("XW", 64) && Plan.Groups == abi::RowGroup::ByLength) {
    // The rows that are under way must stay in the cache until their last loop.
    const uint64_t Enough = Plan.LoopsPerRow > 1 ? X("XM", 512) : Usual;
    Lanes = Threads = std::min<uint64_t>(
        {Lanes, std::max(Enough, std::bit_floor(2 * Room / TeamsAtMost)),
         Work.MaxThreads});
  } else {
    Lanes = std::min(Lanes, abi::MaxLanesPerRow);
    // Smaller teams reach more compute units, but a few rows need no grid step.
    while (Threads > abi::WidestWave && Threads % 2 == 0 &&
           Work.Rows * Lanes > Usual * 4 &&
           Work.Rows * Lanes / Threads <
               std::min(Work.ComputeUnits, Work.MaxTeams / 2))
      Threads /= 2;
  }
  // Teams that start as others end even out the load. Each adds to the grid
  // step.
  const uint64_t Rounds = Plan.AccumulatorBytes != 0 ? X("XA", 2) : X("XN", 8);
  return {std::min({divideUp(Work.Rows, std::max(Threads / Lanes, 1U)),
                    Rounds * Room / Threads, TeamsAtMost}),
          Threads};
}

} // namespace xteam::host
