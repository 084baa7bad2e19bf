#include "LaunchChoice.h"
#include "RowLaunch.h"

#include <algorithm>
#include <bit>

namespace xteam::host {

namespace {

constexpr uint32_t PortableTeamCount = 1024, PortableComputeUnits = 128;
/// Clang's default for NVIDIA. A program that numbers its threads may have no
/// room for more.
constexpr uint32_t CompilersTeamSize = 128;
/// AMD devices count the threads of a grid in 32 bits.
constexpr uint64_t MaxGridThreads = INT32_MAX;
/// Smaller teams leave lanes idle.
constexpr uint32_t SmallestTeamSize = abi::WidestWave;
/// Where the grid step costs as much as one team needs for the whole loop.
constexpr uint64_t OneTeamBytes = 64 << 10;
constexpr uint64_t OneTeamWork = 128 << 10;
/// Each team clears and merges its items. Up to this size that costs nothing
/// beside the launch, and past the next it costs no more: the rest of such bins
/// is in global memory.
constexpr uint32_t FreeAccumulatorBytes = 256;
constexpr uint32_t LargestSharedBinBytes = 32 << 10;
/// Larger items do take the registers that the plugin reckons with.
constexpr uint32_t SmallAccumulatorBytes = 64;
/// The last team reads the records of all.
constexpr uint32_t MostTeamsOfNest = 16 << 10;
/// Storing these takes the last team longer than a short loop takes the grid.
constexpr uint32_t ManyBinsBytes = 4 << 10;

} // namespace

static uint64_t assumedTripCount(const LaunchRequest &Request) {
  // Treating an empty loop as long wastes microseconds. The reverse would run
  // a long loop on one team.
  return Request.TripCount != 0 ? Request.TripCount : uint64_t{1} << 20U;
}

static uint64_t runCount(const abi::KernelPlan &Plan, uint64_t TripCount) {
  return divideUp(TripCount, std::max(Plan.RunLength, 1U));
}

uint32_t usefulTeams(const abi::KernelPlan &Plan, uint64_t TripCount,
                     uint32_t Threads, uint64_t Teams) {
  uint64_t Busy = Plan.Shape == abi::LoopShape::Rows ||
                          Plan.Shape == abi::LoopShape::AsWritten
                      ? TripCount
                      : divideUp(runCount(Plan, TripCount), Threads);
  uint64_t Affordable = MaxTeamScratchBytes / std::max(Plan.TeamBytes, 1U);
  uint64_t Launchable = MaxGridThreads / Threads;
  return std::max<uint64_t>(std::min({Teams, Busy, Affordable, Launchable}), 1);
}

/// More teams than this would spend longer on their items than on the loop.
static uint64_t teamsWorthTheirItems(const abi::KernelPlan &Plan,
                                     uint64_t TripCount) {
  if (Plan.AccumulatorBytes <= FreeAccumulatorBytes ||
      Plan.Shape == abi::LoopShape::Rows)
    return UINT64_MAX;
  return divideUp(TripCount,
                  std::min(Plan.AccumulatorBytes, LargestSharedBinBytes) / 4);
}

static uint32_t maxThreads(const abi::KernelPlan &Plan) {
  if (Plan.Groups == abi::RowGroup::FewLanes)
    return abi::PortableTeamSize;
  return Plan.MaxThreads != 0 ? std::min(Plan.MaxThreads, abi::MaxTeamSize)
                              : abi::PortableTeamSize;
}

static Strategy defaultStrategy(const abi::KernelPlan &Plan, uint32_t Teams) {
  if (Plan.AccumulatorBytes == 0)
    return Independent();
  if (Teams == 1)
    return OneTeam();
  return LastTeam();
}

/// Teams of the given size, at most MaxTeams of them.
static LaunchShape spread(const abi::KernelPlan &Plan, uint64_t TripCount,
                          uint32_t Threads, uint64_t MaxTeams) {
  uint32_t Teams =
      usefulTeams(Plan, TripCount, Threads,
                  std::min(MaxTeams, teamsWorthTheirItems(Plan, TripCount)));
  return {defaultStrategy(Plan, Teams), Teams, Threads};
}

static bool suitsOneTeam(const abi::KernelPlan &Plan, uint64_t TripCount) {
  return !Plan.HasInnerLoop && Plan.AccumulatorBytes != 0 &&
         TripCount <= OneTeamBytes / std::max(Plan.BytesPerIteration, 1U) &&
         TripCount <= OneTeamWork / std::max(Plan.WorkPerIteration, 1U);
}

uint32_t residentTeams(const abi::KernelPlan &Plan, uint32_t Threads,
                       uint32_t ComputeUnits) {
  // MaxThreads is the kernel's register budget. A team smaller than a wave
  // takes the room of a whole one.
  uint32_t Budget = std::max(maxThreads(Plan), abi::PortableTeamSize);
  return ComputeUnits *
         std::max(Budget / std::max(Threads, SmallestTeamSize), 1U);
}

bool reducesStencil(const abi::KernelPlan &Plan) {
  return Plan.AccumulatorBytes != 0 && Plan.ReadsNeighbours &&
         !Plan.HasInnerLoop;
}

/// The registers are only an estimate. Teams that do not fit after all wait for
/// their turn, which costs little if each has enough to do.
static uint64_t likelyTeams(const abi::KernelPlan &Plan, uint64_t TripCount,
                            uint32_t Threads, uint32_t ComputeUnits) {
  const uint64_t Resident = residentTeams(Plan, Threads, ComputeUnits);
  const uint64_t Room = ThreadsPerUnit * ComputeUnits;
  if (Plan.AccumulatorBytes > SmallAccumulatorBytes || TripCount < Room ||
      (reducesStencil(Plan) && Plan.BlockIterations == 0))
    return Resident;
  return std::max(Resident, Room / std::max(Threads, SmallestTeamSize));
}

/// Nothing for a nest that is too small for blocks, and has a reduction.
static std::optional<LaunchShape> shapeForNest(const abi::KernelPlan &Plan,
                                               uint64_t TripCount,
                                               uint32_t MaxThreads,
                                               uint32_t ComputeUnits) {
  const uint32_t Threads = std::min(abi::PortableTeamSize, MaxThreads);
  if (TripCount <= uint64_t{2} * abi::PortableTeamSize * ComputeUnits) {
    if (Plan.AccumulatorBytes != 0)
      return std::nullopt;
    // Its few columns may each be in a line of their own.
    return spread(
        Plan, TripCount,
        std::min(Threads, TripCount <= uint64_t{SmallestTeamSize} * ComputeUnits
                              ? SmallestTeamSize
                              : Threads),
        UINT32_MAX);
  }
  const uint64_t Blocks = divideUp(TripCount, Plan.BlockIterations);
  const uint64_t Enough =
      std::min(likelyTeams(Plan, TripCount, Threads, ComputeUnits),
               std::max<uint64_t>(divideUp(Blocks, Threads), ComputeUnits));
  // Teams that stay for the whole of a large nest drift apart. They then miss
  // each other's rows in the cache, and scatter their stores. So each thread
  // gets only as many blocks as pay for a team's start and its reduction.
  const bool Reduces = Plan.AccumulatorBytes != 0;
  const uint64_t PerThread = Reduces ? std::max(12U, 64 / Plan.BlockIterations)
                                     : std::max(2U, 4 / Plan.BlockIterations);
  uint64_t Many = Blocks / Threads / PerThread;
  if (Reduces)
    Many =
        Plan.ReadsNeighbours && Plan.AccumulatorBytes <= SmallAccumulatorBytes
            ? std::min<uint64_t>(Many, MostTeamsOfNest)
            : 0;
  // In fewer than three rounds, a last one that is nearly empty would show.
  return spread(Plan, TripCount, Threads, Many >= 3 * Enough ? Many : Enough);
}

/// The last resort.
static LaunchShape shapeByRule(const abi::KernelPlan &Plan, uint64_t TripCount,
                               uint32_t FixedThreads, uint32_t ComputeUnits) {
  uint32_t Largest = maxThreads(Plan);
  // The last team stores all the bins, however short the loop.
  if (FixedThreads == 0 && Plan.BinBytes > ManyBinsBytes)
    FixedThreads = Largest;
  // One large team finds more of a stencil's neighbours in its unit's cache.
  if (FixedThreads == 0 && reducesStencil(Plan) &&
      TripCount / Largest > uint64_t{16} * ComputeUnits)
    FixedThreads = Largest;
  if (FixedThreads == 0 && suitsOneTeam(Plan, TripCount)) {
    uint32_t Wanted = std::bit_ceil(runCount(Plan, TripCount));
    return {OneTeam(), 1,
            std::min(std::max(Wanted, SmallestTeamSize), Largest)};
  }
  uint32_t Threads = FixedThreads != 0
                         ? FixedThreads
                         : std::min(abi::PortableTeamSize, Largest);
  return spread(Plan, TripCount, Threads,
                likelyTeams(Plan, TripCount, Threads, ComputeUnits));
}

/// Iterations that may be long are worth every compute unit, however few they
/// are. Zero if the loop has others, or enough to fill the device.
static uint32_t threadsToReachEveryUnit(const abi::KernelPlan &Plan,
                                        uint64_t TripCount,
                                        uint32_t ComputeUnits) {
  constexpr uint32_t Step = SmallestTeamSize / 2;
  uint64_t Threads = divideUp(TripCount, uint64_t{Step} * ComputeUnits) * Step;
  return Plan.HasInnerLoop && Plan.AccumulatorBytes <= FreeAccumulatorBytes &&
                 Threads <= maxThreads(Plan)
             ? Threads
             : 0;
}

/// Zero if the bins are better off in global memory.
static uint32_t sharedBytesForBins(const abi::KernelPlan &Plan,
                                   const LaunchRequest &Request,
                                   const DeviceLimits &Limits) {
  // For the runtime's and the program's own variables.
  constexpr uint32_t Slack = 8 << 10;
  // libomptarget lifts NVIDIA's limit on a team only for this much or more.
  constexpr uint32_t Least = 48 << 10;
  uint32_t Taken = Plan.StaticSharedBytes + Slack;
  if (Plan.WantedSharedBytes == 0 || Request.UsesDynamicShared ||
      Taken + Least > Limits.SharedBytes)
    return 0;
  uint32_t Bytes =
      std::clamp(Plan.WantedSharedBytes, Least, Limits.SharedBytes - Taken);
  // Each team clears and merges all its bins.
  return assumedTripCount(Request) / Limits.ComputeUnits >= Bytes / 8 ? Bytes
                                                                      : 0;
}

static std::optional<LaunchShape> firstThatRuns(const abi::KernelPlan &Plan,
                                                uint64_t TripCount,
                                                const TableRow &Row,
                                                uint32_t ComputeUnits) {
  for (LaunchShape Shape : Row.Candidates) {
    if (!Shape.canRun(Plan) || Shape.Threads > maxThreads(Plan) ||
        (Plan.HasInnerLoop && Shape.Teams == 1))
      continue;
    // In a row for a kernel with fewer registers, a full device is a few more
    // teams than fit, and those would run on a nearly empty device at the end.
    if (uint32_t Resident =
            likelyTeams(Plan, TripCount, Shape.Threads, ComputeUnits);
        reducesStencil(Plan) || (Row.MaxThreads > Plan.MaxThreads &&
                                 Shape.Teams <= uint64_t{4} * Resident))
      Shape.Teams = std::min(Shape.Teams, Resident);
    Shape.Teams = usefulTeams(Plan, TripCount, Shape.Threads, Shape.Teams);
    if (Shape.Teams == 1)
      Shape.Finish = defaultStrategy(Plan, 1);
    return Shape;
  }
  return std::nullopt;
}

bool keepsTeamCount(const abi::KernelPlan &Plan, const LaunchRequest &Request) {
  if (Request.Teams == 0)
    return false;
  // Only where threads or groups stand for teams can there be more of those.
  const bool MayExceed =
      Plan.Shape == abi::LoopShape::Flat || Plan.Shape == abi::LoopShape::Rows;
  return Request.Teams == 1 || Plan.Counting == abi::TeamCount::Exact ||
         (Plan.Counting == abi::TeamCount::AtMost && MayExceed &&
          (Request.TripCount == 0 || Request.TripCount > Request.Teams));
}

/// The team size where the program names none, and gets its team count.
static uint32_t threadsOfOwnTeams(const abi::KernelPlan &Plan, uint32_t Teams) {
  if (Plan.Shape == abi::LoopShape::Flat)
    return 1;
  if (Plan.Shape != abi::LoopShape::AsWritten)
    return std::min(abi::PortableTeamSize, maxThreads(Plan));
  if (Plan.Counting == abi::TeamCount::Exact)
    return CompilersTeamSize;
  return Teams == 1 ? maxThreads(Plan) : abi::PortableTeamSize;
}

static LaunchChoice chooseForRows(const abi::KernelPlan &Plan,
                                  const LaunchRequest &Request,
                                  uint32_t MaxTeams, uint32_t MaxThreads,
                                  uint32_t ComputeUnits) {
  const uint64_t Rows = assumedTripCount(Request);
  const RowGrid Grid =
      chooseRowGrid(Plan, {Rows, Request.RowLength,
                           usefulTeams(Plan, UINT32_MAX, MaxThreads, MaxTeams),
                           MaxThreads, ComputeUnits});
  const auto Teams = static_cast<uint32_t>(Grid.Teams);
  return {{defaultStrategy(Plan, Teams), Teams, Grid.Threads},
          nullptr,
          0,
          Grid.SplitsRows};
}

/// For a launch that must not depend on the device.
static LaunchChoice choosePortably(const abi::KernelPlan &Plan,
                                   const LaunchRequest &Request,
                                   uint32_t Threads) {
  abi::KernelPlan Portable = Plan;
  Portable.TeamBytes = Plan.AccumulatorBytes;
  // Without `num_teams`, a kernel may allow larger teams on one target only.
  if (Request.Teams == 0 && Plan.Counting != abi::TeamCount::Exact)
    Threads = std::min(Threads, abi::PortableTeamSize);
  if (Threads == 0)
    Threads = std::min(abi::PortableTeamSize, maxThreads(Plan));
  if (Plan.Shape == abi::LoopShape::Rows)
    return chooseForRows(Plan, Request,
                         Request.Teams != 0 ? Request.Teams : UINT32_MAX,
                         Threads, PortableComputeUnits);
  if (Request.Teams == 0)
    return {spread(Portable, assumedTripCount(Request), Threads,
                   PortableTeamCount)};
  const uint32_t Teams = std::min(
      Request.Teams, PortableTeamCount * abi::PortableTeamSize / Threads);
  return {{defaultStrategy(Plan, Teams), Teams, Threads}};
}

/// `Threads` bounds the team size, unless it is zero.
static LaunchChoice chooseForDevice(const abi::KernelPlan &Plan,
                                    const LaunchRequest &Request,
                                    uint32_t Threads,
                                    const DeviceLimits &Limits,
                                    const LaunchTable *Table) {
  const uint64_t TripCount = assumedTripCount(Request);
  if (uint32_t Bytes = sharedBytesForBins(Plan, Request, Limits))
    return {spread(Plan, TripCount, Threads != 0 ? Threads : maxThreads(Plan),
                   Limits.ComputeUnits),
            nullptr, Bytes};
  if (Threads == 0)
    Threads = threadsToReachEveryUnit(Plan, TripCount, Limits.ComputeUnits);
  if (Plan.BlockIterations != 0 && Plan.BinBytes == 0 &&
      Plan.Counting != abi::TeamCount::Exact)
    if (const auto Shape = shapeForNest(
            Plan, TripCount, Threads != 0 ? Threads : maxThreads(Plan),
            Limits.ComputeUnits))
      return {*Shape};
  if (Table && Threads == 0)
    if (const TableRow *Row = Table->nearestRow(Plan, TripCount))
      if (auto Shape =
              firstThatRuns(Plan, TripCount, *Row, Limits.ComputeUnits))
        return {*Shape, Row};
  if (Plan.Shape == abi::LoopShape::Rows)
    return chooseForRows(
        Plan, Request, Request.Teams != 0 ? Request.Teams : UINT32_MAX,
        Threads != 0 ? Threads : maxThreads(Plan), Limits.ComputeUnits);
  return {shapeByRule(Plan, TripCount, Threads, Limits.ComputeUnits)};
}

LaunchChoice chooseLaunch(const abi::KernelPlan &Plan,
                          const LaunchRequest &Request,
                          const DeviceLimits &Limits,
                          const LaunchTable *Table) {
  // In a flat kernel each thread is a team of one, which meets any limit.
  const bool IsFlat = Plan.Shape == abi::LoopShape::Flat;
  uint32_t Threads = IsFlat ? 0 : std::min(Request.Threads, maxThreads(Plan));
  const bool KeepsCount = keepsTeamCount(Plan, Request);
  if (Threads == 0 && (KeepsCount || Plan.Shape == abi::LoopShape::AsWritten))
    Threads = threadsOfOwnTeams(Plan, Request.Teams);
  if (KeepsCount)
    return {{defaultStrategy(Plan, Request.Teams), Request.Teams, Threads}};

  if (Request.Reproducible || (Request.Teams != 0 && Request.Threads != 0))
    return choosePortably(Plan, Request, Threads);
  LaunchChoice Choice = chooseForDevice(Plan, Request, Threads, Limits, Table);
  if (Request.Teams != 0 && Choice.Shape.Teams > Request.Teams) {
    // Larger teams make up for the missing ones.
    const uint64_t Wanted = uint64_t{Choice.Shape.Teams} * Choice.Shape.Threads;
    Choice.Shape = {
        defaultStrategy(Plan, Request.Teams), Request.Teams,
        static_cast<uint32_t>(std::min<uint64_t>(
            std::bit_floor(Wanted / Request.Teams), maxThreads(Plan)))};
    Choice.Row = nullptr;
  }
  return Choice;
}

LaunchShape choosePlainLaunch(const LaunchRequest &Request) {
  LaunchShape Shape = {LastTeam(), Request.Teams, Request.Threads};
  if (!Request.Reproducible)
    return Shape;
  // A generic kernel gets one more wave for its main thread. With this many
  // workers the sum fits clang's limit on the team size for every target.
  if (Shape.Threads == 0)
    Shape.Threads = SmallestTeamSize;
  if (Shape.Teams == 0)
    Shape.Teams =
        std::min<uint64_t>(assumedTripCount(Request), PortableTeamCount);
  return Shape;
}

} // namespace xteam::host
