// The two reduction calls of clang and flang. They pass a list of pointers to a
// thread's items, and helper functions that know the types. The helpers are
// those of xteam-reduction-helpers.

#include "support/State.h"
#include "xteam/detail/grid.hpp"

using namespace xteam::device;
using namespace xteam::detail;

extern "C" void __kmpc_barrier(Ident *, int32_t);

namespace {

using ShuffleHelper = void (*)(void *List, bool Combines, uint32_t Route);
using GatherHelper = void (*)(void *List, int32_t Waves);
using RecordHelper = void (*)(void *Records, int32_t Index, void *List);

/// The shuffle helper hands its `Route` on to __xteam_shuffle_items: the source
/// lane and, above it, the number of lanes that call.
constexpr int LaneCountShift = 8;

struct ListAccumulator {
  void *List;
  ShuffleHelper Shuffle;
  GatherHelper Gather;
  void *Records = nullptr;
  RecordHelper Store = nullptr, Load = nullptr, Combine = nullptr;

  XTEAM_DEVICE void pull(pull_step Step) const {
    const int Lanes = __builtin_popcountll(Step.mask);
    Shuffle(List, Step.combines, Lanes << LaneCountShift | Step.source());
  }
  XTEAM_DEVICE void gather(place, uint32_t Waves) const { Gather(List, Waves); }
  XTEAM_DEVICE void store(uint32_t Slot) const { Store(Records, Slot, List); }
  XTEAM_DEVICE void load(uint32_t Slot) const { Load(Records, Slot, List); }
  XTEAM_DEVICE void combine_with(uint32_t Slot) const {
    Combine(Records, Slot, List);
  }
};

/// Adds the value of a round to the tree over rounds. Slot `Base + H` keeps the
/// finished subtree of height H, as a binary counter would.
XTEAM_DEVICE void pushRound(const ListAccumulator &Items, uint32_t Base,
                            uint32_t Round, bool IsLast) {
  uint32_t Height = 0;
  for (; IsLast ? Round >> Height : Round >> Height & 1; ++Height) {
    if (!(Round >> Height & 1))
      continue;
    // The earlier teams belong on the left. Slot 0 is free between rounds.
    Items.store(0);
    Items.load(Base + Height);
    Items.combine_with(0);
  }
  if (!IsLast)
    Items.store(Base + Height);
}

/// Half of the records are left for the subtrees.
XTEAM_DEVICE uint32_t teamsPerRound(uint32_t Records) {
  constexpr uint32_t MinRecords = 64;
  if (Records < MinRecords)
    fail("-fopenmp-cuda-teams-reduction-recs-num must be at least 64");
  return 1U << (30 - __builtin_clz(Records));
}

XTEAM_DEVICE void awaitRound(uint32_t Round) {
  if (!Round)
    return;
  auto &[Arrived, OpenRound] = launchEnvironment()->Counters;
  while (loadRelaxed<DeviceScope>(&OpenRound) != Round)
    pause();
  acquireFence<DeviceScope>();
}

/// The grid step for any number of teams and a fixed number of records: teams
/// go in rounds, each of which is a subtree of the one tree. A team waits only
/// for teams with lower numbers, which GPUs start first.
XTEAM_DEVICE bool reduceInRounds(ListAccumulator &Items, place Team,
                                 uint32_t Records) {
  const uint32_t Teams = teamCount();
  if (Teams == 1)
    return Team.rank == 0;

  const uint32_t RoundSize = teamsPerRound(Records);
  const uint32_t Round = teamNumber() / RoundSize;
  const uint32_t Rest = Teams - Round * RoundSize;
  const uint32_t Members = min(Rest, RoundSize);
  auto &[Arrived, OpenRound] = launchEnvironment()->Counters;

  if (Team.rank == 0) {
    awaitRound(Round);
    Items.store(teamNumber() % RoundSize);
  }
  if (!arrive(&Arrived, Members, Team))
    return false;
  reduce_slots(Items, Team, 0, Members);
  // Thread 0 may now reuse the slots: every value it holds has been read.
  if (Team.rank != 0)
    return false;

  const bool IsLast = Rest == Members;
  pushRound(Items, RoundSize, Round, IsLast);
  releaseFence<DeviceScope>();
  storeRelaxed<DeviceScope>(&OpenRound, IsLast ? 0 : Round + 1);
  return IsLast;
}

XTEAM_DEVICE void syncRegion() { __kmpc_barrier(nullptr, 0); }

} // namespace

XTEAM_INLINED void __xteam_shuffle_items(word *Words, uint32_t Count,
                                         uint32_t Route) {
  shuffle_words(Words, Words, Count, first_lanes(Route >> LaneCountShift),
                Route % (1 << LaneCountShift));
}

XTEAM_INLINED void __xteam_gather_items(word *Words, uint32_t Count,
                                        uint32_t Waves) {
  gather_words<syncRegion>(Words, Count, currentPlace(), Waves);
}

/// A team that waited for its round with a large part of the heap would keep
/// that from the teams it waits for. The link has its main thread wait first.
extern "C" void __xteam_await_round(uint32_t Records) {
  if (teamCount() > 1)
    awaitRound(teamNumber() / teamsPerRound(Records));
}

// With these, the plugin has the threads of a region combine one at a time.

XTEAM_INLINED int32_t __xteam_is_thread(uint32_t Turn) {
  return currentPlace().rank == Turn;
}

/// Returns the next turn, or 0 after the last.
XTEAM_INLINED uint32_t __xteam_pass_turn(uint32_t Turn) {
  syncRegion();
  return (Turn + 1) % currentPlace().size;
}

/// Were it not pure, OpenMPOpt would make no kernel with a reduction SPMD.
XTEAM_INLINED [[gnu::pure]] void *__kmpc_reduction_get_fixed_buffer() {
  return launchEnvironment()->Records;
}

/// Returns 1 in the thread that holds the result. All threads of the innermost
/// parallel region must call.
XTEAM_INLINED int32_t __kmpc_nvptx_parallel_reduce_nowait_v2(
    Ident *, uint64_t, void *List, ShuffleHelper Shuffle, GatherHelper Gather) {
  ListAccumulator Items{List, Shuffle, Gather};
  const place Team = currentPlace();
  reduce_team(Items, Team, Team.size);
  return Team.rank == 0;
}

/// Returns 1 in the one thread of the grid that holds the result.
XTEAM_INLINED int32_t __kmpc_nvptx_teams_reduce_nowait_v2(
    Ident *, void *Records, uint32_t RecordCount, uint64_t, void *List,
    ShuffleHelper Shuffle, GatherHelper Gather, RecordHelper Store,
    RecordHelper, RecordHelper Load, RecordHelper Combine) {
  ListAccumulator Items{List, Shuffle, Gather, Records, Store, Load, Combine};

  // Flang calls from a parallel region, and clang after it. Then each thread of
  // an SPMD kernel has its own items, which a region without a reduction clause
  // updates; a kernel that was written as generic has one set for each team.
  const TaskState Caller = currentTask();
  if (Caller.Level == 0 && !(executionMode() & xteam::abi::GenericMode))
    currentTask() = TaskState::outermost(hardwareThreads());
  place Team = currentPlace();
  reduce_team(Items, Team, Team.size);

  // The grid step takes the whole team, or its first thread.
  bool TakesPart = true;
  if (Team.size != hardwareThreads()) {
    TakesPart = (isSpmd() ? hardwareThread() : Team.rank) == 0;
    Team = {0, 1};
  }
  const bool HasResult = TakesPart && reduceInRounds(Items, Team, RecordCount);
  currentTask() = Caller.Level ? Caller : TaskState::parted();
  return HasResult;
}
