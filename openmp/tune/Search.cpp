#include "Search.h"
#include "Launch.h"
#include "LaunchChoice.h"

#include <algorithm>
#include <chrono>
#include <functional>
#include <set>

namespace xteam::tune {

using host::LaunchShape;

namespace {

struct Trial {
  LaunchShape Shape;
  std::vector<double> Times;

  double median() const { return Times[(Times.size() - 1) / 2]; }
};

LaunchShape Forced;
std::optional<abi::KernelPlan> LastPlan;

} // namespace

static double timeLaunch(const SampleLoop &Loop, void *Memory, long TripCount,
                         LaunchShape Shape) {
  Forced = Shape;
  host::ShapeOverride = [](const abi::KernelPlan &Plan) {
    LastPlan = Plan;
    return Forced;
  };
  auto Start = std::chrono::steady_clock::now();
  Loop.Run(Memory, TripCount);
  std::chrono::duration<double, std::micro> Time =
      std::chrono::steady_clock::now() - Start;
  host::ShapeOverride = nullptr;
  return Time.count();
}

std::optional<abi::KernelPlan> planOf(const SampleLoop &Loop, void *Memory) {
  LastPlan.reset();
  timeLaunch(Loop, Memory, 1, {host::OneTeam(), 1, 1});
  return LastPlan;
}

/// Few teams, in powers of two, and fractions and multiples of a full device.
static std::set<uint32_t> teamCounts(const abi::KernelPlan &Plan,
                                     long TripCount, uint32_t Threads,
                                     uint32_t ComputeUnits) {
  std::set<uint32_t> Counts;
  auto Add = [&](uint64_t Teams) {
    uint32_t Useful = host::usefulTeams(Plan, TripCount, Threads, Teams);
    // Tiny grids lose on long loops, and timing them would take most of a run.
    if (uint64_t{Useful} * Threads >=
        std::min<uint64_t>(TripCount / 256, ComputeUnits * 256))
      Counts.insert(Useful);
  };
  uint64_t Full = host::residentTeams(Plan, Threads, ComputeUnits);
  for (uint64_t Teams = 1; Teams <= 64 && Teams < Full; Teams *= 2)
    Add(Teams);
  for (uint64_t Eighths : {1, 2, 4, 6, 8, 12, 16, 32, 64, 256, 1024})
    if (Eighths <= 8 || !host::reducesStencil(Plan))
      Add(Full * Eighths / 8);
  if (Plan.AccumulatorBytes == 0)
    Add(INT32_MAX);
  return Counts;
}

static std::vector<Trial> candidates(const abi::KernelPlan &Plan,
                                     long TripCount, uint32_t ComputeUnits) {
  std::vector<Trial> Trials;
  for (uint32_t Threads = 64; Threads <= Plan.MaxThreads; Threads *= 2)
    for (uint32_t Teams : teamCounts(Plan, TripCount, Threads, ComputeUnits))
      for (host::Strategy Finish : {host::Strategy(host::Independent()),
                                    {host::OneTeam()},
                                    {host::LastTeam()},
                                    {host::AtomicFinish()}}) {
        LaunchShape Shape = {Finish, Teams, Threads};
        if (!Shape.canRun(Plan))
          continue;
        Trials.push_back({Shape, {}});
        // With one team all strategies are the same.
        if (Teams == 1)
          break;
      }
  return Trials;
}

static bool isAtomic(const LaunchShape &Shape) {
  return std::holds_alternative<host::AtomicFinish>(Shape.Finish);
}

/// Marks each trial that no faster one can stand in for.
static std::vector<bool> findIrreplaceable(const std::vector<Trial> &Sorted) {
  constexpr uint32_t SmallestLimit = 256;
  std::vector<bool> Marks;
  for (auto Each = Sorted.begin(); Each != Sorted.end(); ++Each)
    Marks.push_back(
        std::none_of(Sorted.begin(), Each, [&](const Trial &Faster) {
          return Faster.Shape.Threads <=
                     std::max(Each->Shape.Threads, SmallestLimit) &&
                 (isAtomic(Each->Shape) || !isAtomic(Faster.Shape));
        }));
  return Marks;
}

Ranking search(const SampleLoop &Loop, const abi::KernelPlan &Plan,
               void *Memory, long TripCount, uint32_t ComputeUnits) {
  struct Heat {
    size_t Entrants;
    /// Microseconds to spend on each, and the most launches.
    double Budget;
    size_t MostRounds;
  };
  std::vector<Trial> Trials = candidates(Plan, TripCount, ComputeUnits);
  // Each heat times the leaders of the one before more closely. They take
  // turns, so that a drift in the machine's speed reaches all alike.
  for (Heat Next : {Heat{SIZE_MAX, 100, 5}, {12, 600, 25}, {4, 2500, 100}}) {
    if (Next.Entrants < Trials.size()) {
      std::vector<bool> Needed = findIrreplaceable(Trials);
      for (size_t I = Trials.size(); I-- > Next.Entrants;)
        if (!Needed[I])
          Trials.erase(Trials.begin() + I);
    }
    double Spent = 0;
    for (size_t Round = 0;
         Round < Next.MostRounds && Spent < Next.Budget * Trials.size();
         ++Round)
      for (Trial &Each : Trials) {
        double Time = timeLaunch(Loop, Memory, TripCount, Each.Shape);
        Each.Times.insert(std::ranges::lower_bound(Each.Times, Time), Time);
        Spent += Time;
      }
    std::ranges::sort(Trials, std::less(), &Trial::median);
  }

  Ranking Best = {{}, Trials.front().median()};
  std::vector<bool> Needed = findIrreplaceable(Trials);
  for (size_t I = 0; I < Trials.size(); ++I)
    if (Needed[I])
      Best.Shapes.push_back(Trials[I].Shape);
  return Best;
}

} // namespace xteam::tune
