// Runs a grid. As on hardware, teams start in order and a few are resident at a
// time. Which of those goes next, and the order of its waves and lanes, is
// drawn from the seed.

#include "Machine.h"

#include <algorithm>
#include <atomic>

namespace xteam::sim {

static constexpr uint32_t MaxResidentThreads = 2 * MaxTeamSize;

static void startTeam(Team &T, uint64_t Rank) {
  Launch &L = *T.Parent;
  const uint32_t Size = volume(L.Shape.Threads), Lanes = L.Shape.Lanes;
  T.Rank = Rank;
  T.Threads.resize(Size);
  T.Waves.resize((Size + Lanes - 1) / Lanes);
  T.Order.clear();
  char *Shared = L.Memory.freshShared(T.Seat);
  const Registers Initial = {Shared, Shared + L.Memory.dynamicSharedOffset(),
                             nullptr, nullptr};
  const int64_t Device = CallForDevice::device();
  uint32_t First = 0;
  for (Wave &W : T.Waves) {
    const uint32_t Count = std::min(Lanes, Size - First);
    W.Parent = &T;
    W.Threads = &T.Threads[First];
    W.Present = W.Live = W.Ready = ~LaneMask{0} >> (MaxLanes - Count);
    for (uint32_t Lane = 0; Lane < Count; ++Lane) {
      Thread &Member = W.Threads[Lane];
      static_cast<Registers &>(Member) = Initial;
      Member.Parent = &W;
      Member.Device = Device;
      Member.Lane = Lane;
      Member.Rank = First + Lane;
    }
    T.Order.push_back(&W);
    First += Count;
  }
}

/// Runs a wave until each lane has ended, paused or waits for other waves.
static void runWave(Wave &W, Launch &L) {
  W.Ready |= std::exchange(W.Paused, 0);
  // The order changes only here, which keeps it cheap.
  W.FirstToRun = L.Random() % L.Shape.Lanes;
  do {
    runReadyLanes(W);
    completeMeetings(W);
  } while (W.Ready && !W.Paused);
}

[[noreturn]] static void reportDeadlock(const Team &T) {
  for (const Wave &W : T.Waves)
    if (W.AtMasked) {
      const Thread &Waiting = W.Threads[firstLane(W.AtMasked)];
      fault(Waiting, std::string("deadlock: waits at a ") + Waiting.Operation +
                         " that some lanes of its member mask do not reach");
    }
  const Wave &W = *std::ranges::find_if(
      T.Waves, [](const Wave &Candidate) { return Candidate.AtBarrier; });
  fault(W.Threads[firstLane(W.AtBarrier)],
        "deadlock: waits at a barrier that not all threads reach");
}

/// Gives each wave of the team a turn, and says whether any is left.
static bool runRound(Team &T) {
  std::ranges::shuffle(T.Order, T.Parent->Random);
  for (Wave *W : T.Order)
    runWave(*W, *T.Parent);
  completeBarriers(T);
  std::erase_if(T.Order, [](const Wave *W) { return !W->Live; });
  if (T.Order.empty())
    return false;
  if (std::ranges::none_of(T.Order,
                           [](const Wave *W) { return W->Ready | W->Paused; }))
    reportDeadlock(T);
  return true;
}

static void checkSharedFences(const Team &T) {
  if (const SharedVariable *Variable =
          T.Parent->Memory.findUnderrun(T.Threads.front().Shared))
    fault(T,
          std::string("shared memory overrun: a write before the start of ") +
              Variable->Name);
}

/// Each launch of a run has an order of its own.
static std::minstd_rand seedNextLaunch() {
  static std::atomic<uint32_t> Launches;
  std::seed_seq Seeds{static_cast<uint32_t>(settings().Seed),
                      static_cast<uint32_t>(settings().Seed >> 32), Launches++};
  return std::minstd_rand(Seeds);
}

void runGrid(const Kernel &Code, const Grid &Shape, const uint64_t *Arguments) {
  catchSignals();
  Launch L{Code, Shape, Arguments, seedNextLaunch(), chooseStackLimit(Code)};
  const uint64_t NumTeams = volume(Shape.Teams);
  std::vector<Team> Seats(
      std::min<uint64_t>({NumTeams, MaxResidentTeams,
                          MaxResidentThreads / volume(Shape.Threads)}));
  std::vector<Team *> Resident;
  uint64_t Started = 0;
  for (Team &T : Seats) {
    T.Parent = &L;
    T.Seat = Started;
    startTeam(T, Started++);
    Resident.push_back(&T);
  }
  while (!Resident.empty()) {
    Team &T = *Resident[L.Random() % Resident.size()];
    if (runRound(T))
      continue;
    checkSharedFences(T);
    if (Started < NumTeams)
      startTeam(T, Started++);
    else
      std::erase(Resident, &T);
  }
}

SIM_EXPORT("sim.registers", Registers *, ()) { return Current; }

} // namespace xteam::sim
