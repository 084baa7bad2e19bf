// Each primitive of the device header agrees with a serial model, at every wave
// size. One ill-conditioned sum has the same bits everywhere.

// DEFINE: %{build} = %cxx_sim -fopenmp-extensions %s -o %t
// RUN: %{build} --xteam-sim=any-width --offload-arch=gfx90a -O1
// RUN: env XTEAM_SIM_LANES=8 %t | FileCheck %s -D#LANES=8
// RUN: env XTEAM_SIM_LANES=16 %t | FileCheck %s -D#LANES=16
// RUN: env XTEAM_SIM_LANES=32 %t | FileCheck %s -D#LANES=32
// RUN: env XTEAM_SIM_LANES=64 %t | FileCheck %s -D#LANES=64
// RUN: %{build} --offload-arch=sm_90 -O2
// RUN: %t | FileCheck %s -D#LANES=32
// RUN: %{build} --offload-arch=gfx1100 -mwavefrontsize64 -O1
// RUN: %t | FileCheck %s -D#LANES=64
// RUN: %{build} --offload-arch=gfx1100 -O0 -g
// RUN: %t | FileCheck %s -D#LANES=32

// CHECK: [[#LANES]] lanes
// CHECK-NEXT: ill-conditioned sum: 0x1.3a18p+11
// CHECK-NEXT: {{[1-9][0-9]*}} values checked, 0 wrong

#include "Inputs/Launch.h"
#include "Inputs/Model.h"

#include <string.h>
#include <xteam/grid.hpp>

namespace wave = xteam::wave;
namespace team = xteam::team;
namespace grid = xteam::grid;
using xteam::lane_mask;

static void *const Memory = allocateShared(1 << 21);
static unsigned Lanes, Checked, Wrong;

/// Partial and full waves at every size, and over 32 waves at 8 and 16 lanes.
constexpr Shape Shapes[] = {{2, 1},    {1, 7},   {2, 33}, {1, 63},
                            {3, 64},   {1, 65},  {1, 96}, {2, 5, 7, 9},
                            {5, 1000}, {1, 1024}};

/// A thread as the host sees it.
struct Thread {
  unsigned Id, Rank, Lane;
  /// The lanes of its wave.
  unsigned Present;

  Thread(Shape S, unsigned Id)
      : Id(Id), Rank(Id % S.teamSize()), Lane(Rank % Lanes),
        Present(S.teamSize() - (Rank - Lane)) {
    Present = Present < Lanes ? Present : Lanes;
  }
  unsigned idOfLane(unsigned Other) const { return Id - Lane + Other; }
};

ON_DEVICE static unsigned threadId() {
  return grid::team_rank() * team::size() + team::rank();
}

template <class T>
static void expect(const char *Name, Shape S, unsigned Id, T Got, T Expected) {
  ++Checked;
  // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): bits are the point.
  if (memcmp(&Got, &Expected, sizeof(T)) != 0 && ++Wrong < 20)
    printf("%s is wrong in thread %u of %u x %u\n", Name, Id, S.Teams,
           S.teamSize());
}

/// Each thread calls `Kernel(Result)`, and `Model(Thread, Result)` must leave
/// the same. Either leaves alone a result that is unspecified.
template <class T, class Device, class Host>
static void compare(const char *Name, Device Kernel, Host Model) {
  T *Results = static_cast<T *>(Memory);
  for (const Shape S : Shapes) {
    // A bare kernel has no launch bound, and a GPU has only so many registers.
    if (sizeof(T) > sizeof(Long) && S.teamSize() > 512)
      continue;
    memset(Memory, 0, S.threads() * sizeof(T));
    launch(S, [=] ON_DEVICE() { Kernel(Results[threadId()]); });
    for (unsigned Id = 0; Id < S.threads(); ++Id) {
      T Expected{};
      Model(S, Thread(S, Id), Expected);
      expect(Name, S, Id, Results[Id], Expected);
    }
  }
}

static void testQueries() {
  using Answers = Record<unsigned, 5>;
  compare<Answers>(
      "queries",
      [] ON_DEVICE(Answers & Out) {
        Out = {wave::lane(), wave::rank(), wave::present(),
               xteam::count_lanes(wave::all_lanes()),
               wave::min_size() <= wave::size() &&
                   wave::size() <= wave::max_size()};
      },
      [](Shape, Thread T, Answers &Out) {
        Out = {T.Lane, T.Rank / Lanes, T.Present, Lanes, 1};
      });
}

/// Splits each wave at random, into about `Ways` sets of lanes.
constexpr unsigned branchOf(unsigned Id, unsigned Ways) {
  return scramble(Id + 77 * Ways) % Ways;
}

static lane_mask lanesInBranch(Thread T, unsigned Ways) {
  lane_mask Mask = 0;
  for (unsigned Lane = 0; Lane < T.Present; ++Lane)
    if (branchOf(T.idOfLane(Lane), Ways) == branchOf(T.Id, Ways))
      Mask |= lane_mask{1} << Lane;
  return Mask;
}

static void testMasks(unsigned Ways) {
  using Outcome = Record<uint64_t, 3>;
  compare<Outcome>(
      "ballot and reduce_active",
      [=] ON_DEVICE(Outcome & Out) {
        const Pair Own = valueOf<Pair>(threadId());
        for (unsigned Way = 0; Way < Ways; ++Way) {
          const bool Takes = branchOf(threadId(), Ways) == Way;
          const lane_mask Mask = wave::ballot(Takes);
          if (Takes)
            Out = {Mask, wave::reduce_active(Own, Mix(), Mask).Parts[0],
                   wave::reduce_active(Own, Mix()).Parts[0]};
        }
      },
      [=](Shape, Thread T, Outcome &Out) {
        const lane_mask Mask = lanesInBranch(T, Ways);
        const Pair Reduced = treeOfMask(
            Mix(),
            [=](unsigned Lane) { return valueOf<Pair>(T.idOfLane(Lane)); },
            Mask);
        Out = {Mask, Reduced.Parts[0], Reduced.Parts[0]};
      });
}

template <class V> static void testShuffles(unsigned Distance) {
  using Moved = Record<V, 4>;
  compare<Moved>(
      "shuffles",
      [=] ON_DEVICE(Moved & Out) {
        const V Own = valueOf<V>(threadId());
        const unsigned Lane = wave::lane(), Present = wave::present();
        Out.Parts[0] = wave::shuffle(Own, scramble(threadId()) % Present);
        Out.Parts[1] = wave::shuffle_up(Own, Distance);
        const V Above = wave::shuffle_down(Own, Distance);
        if (Lane + Distance < Present || Lane + Distance >= wave::size())
          Out.Parts[2] = Above;
        const V Partner = wave::shuffle_xor(Own, Distance % wave::size());
        if ((Lane ^ Distance % wave::size()) < Present)
          Out.Parts[3] = Partner;
      },
      [=](Shape, Thread T, Moved &Out) {
        const unsigned Sources[] = {
            static_cast<unsigned>(scramble(T.Id) % T.Present),
            Distance <= T.Lane ? T.Lane - Distance : T.Lane,
            T.Lane + Distance < Lanes ? T.Lane + Distance : T.Lane,
            T.Lane ^ Distance % Lanes};
        for (unsigned I = 0; I < 4; ++I)
          if (Sources[I] < T.Present)
            Out.Parts[I] = valueOf<V>(T.idOfLane(Sources[I]));
      });
}

template <class V, class Combine> static void testSubWaves(unsigned Width) {
  using Both = Record<V, 2>;
  compare<Both>(
      "sub-wave reductions",
      [=] ON_DEVICE(Both & Out) {
        const V Own = valueOf<V>(threadId());
        const V First = wave::reduce(Own, Combine(), Width);
        if (wave::lane() % Width == 0)
          Out.Parts[0] = First;
        // Only some sub-waves call this one.
        if (branchOf(team::rank() / Width, 2))
          Out.Parts[1] = wave::all_reduce(Own, Combine(), Width);
      },
      [=](Shape, Thread T, Both &Out) {
        const unsigned Start = T.Lane & -Width, Rest = T.Present - Start;
        const V Reduced = treeOf(Combine(), valueOf<V>, T.idOfLane(Start),
                                 Rest < Width ? Rest : Width);
        if (T.Lane == Start)
          Out.Parts[0] = Reduced;
        if (branchOf(T.Rank / Width, 2))
          Out.Parts[1] = Reduced;
      });
}

template <class V, class Combine> static void testTeams() {
  using Both = Record<V, 2>;
  V Reduced{};
  compare<Both>(
      "team reductions",
      [] ON_DEVICE(Both & Out) {
        const V Own = valueOf<V>(threadId());
        const V First = team::reduce(Own, Combine());
        if (team::rank() == 0)
          Out.Parts[0] = First;
        Out.Parts[1] = team::all_reduce(Own, Combine());
      },
      [&](Shape S, Thread T, Both &Out) {
        if (T.Rank == 0)
          Out.Parts[0] = Reduced =
              treeOf(Combine(), valueOf<V>, T.Id, S.teamSize());
        Out.Parts[1] = Reduced;
      });
}

/// Returns the result of reducing `Leaf(thread)` over the grid.
template <class Combine, class Leaves>
static auto testGrid(Shape S, Leaves Leaf) {
  using V = decltype(Leaf(0));
  struct Layout {
    uint32_t Arrived, Finishers;
    V Result, Slots[5000];
  } *Shared = static_cast<Layout *>(Memory);
  Shared->Arrived = Shared->Finishers = 0;
  launch(S, [=] ON_DEVICE() {
    V Value = Leaf(threadId());
    if (grid::reduce(Value, Combine(), {Shared->Slots, &Shared->Arrived})) {
      Shared->Result = Value;
      __atomic_fetch_add(&Shared->Finishers, 1, __ATOMIC_RELAXED);
    }
  });
  const auto OfTeam = [=](unsigned Team) {
    return treeOf(Combine(), Leaf, Team * S.teamSize(), S.teamSize());
  };
  expect("grid reduction", S, 0, Shared->Result,
         treeOf(Combine(), OfTeam, 0, S.Teams));
  expect("arrival counter", S, 0, Shared->Arrived, 0U);
  expect("threads with the result", S, 0, Shared->Finishers, 1U);
  return Shared->Result;
}

template <class V> struct Seeded {
  constexpr V operator()(unsigned Id) const { return valueOf<V>(Id); }
};

/// Large terms that cancel, far apart, among small ones.
struct IllConditioned {
  static constexpr Shape Grid = {37, 200};
  constexpr float operator()(unsigned Id) const {
    const unsigned Half = Grid.threads() / 2;
    const auto Size = static_cast<float>(scramble(Id % Half) >> 40);
    if (Id % Half % 3)
      return Size * 0x1p-24F;
    return (Id < Half ? Size : -Size) * 0x1p-10F;
  }
};

using Sums = Record<double, 2>;

struct AddEach {
  constexpr Sums operator()(Sums Left, Sums Right) const {
    return {Left.Parts[0] + Right.Parts[0], Left.Parts[1] + Right.Parts[1]};
  }
};

template <class V, class Combine> static void testBuiltIn() {
  testSubWaves<V, Combine>(Lanes);
  testTeams<V, Combine>();
}

int main() {
  auto *Answer = static_cast<unsigned *>(Memory);
  launch({1, 1}, [=] ON_DEVICE() { *Answer = wave::size(); });
  Lanes = *Answer;
  printf("%u lanes\n", Lanes);

  testQueries();
  for (unsigned Ways = 1; Ways < 12; Ways = 2 * Ways + Ways / 4)
    testMasks(Ways);
  for (unsigned Distance = 0; Distance < 80; Distance = 3 * Distance + 1)
    testShuffles<Tiny>(Distance);
  testShuffles<Long>(5);
  for (unsigned Width = 1; Width <= Lanes; Width *= 2)
    testSubWaves<Pair, Mix>(Width);
  testTeams<Tiny, Mix>();
  testTeams<Long, Mix>();
  testTeams<Sums, AddEach>();
  testBuiltIn<double, xteam::plus>();
  testBuiltIn<int, xteam::plus>();
  testBuiltIn<int, xteam::maximum>();
  testBuiltIn<unsigned, xteam::minimum>();

  const Shape Grids[] = {{1, 1},    {1, 100},  {2, 1024},  {50, 100},
                         {1025, 3}, {5000, 1}, {1100, 130}};
  for (const Shape S : Grids)
    testGrid<Mix>(S, Seeded<Pair>());

  const float Sum =
      testGrid<xteam::plus>(IllConditioned::Grid, IllConditioned());
  float InOrder = 0;
  for (unsigned Id = 0; Id < IllConditioned::Grid.threads(); ++Id)
    InOrder += IllConditioned()(Id);
  expect("dependence on the order", IllConditioned::Grid, 0, Sum != InOrder,
         true);
  printf("ill-conditioned sum: %a\n", Sum);
  printf("%u values checked, %u wrong\n", Checked, Wrong);
  return Wrong != 0;
}
