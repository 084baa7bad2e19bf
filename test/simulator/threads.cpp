// Sound programs run to their end: lanes reconverge, and waits make progress.

// DEFINE: %{build} = %cxx_sim -fopenmp-extensions -pthread %s -o %t
// RUN: %{build} --offload-arch=sm_90 -O2 && %t
// RUN: %{build} --offload-arch=gfx90a -O0 -g && %t
// RUN: %{build} --offload-arch=gfx1100 -O2 && %t

#include "Inputs/Bare.h"

#include <assert.h>
#include <initializer_list>
#include <pthread.h>

[[gnu::noinline]] static uint32_t activeLanes() { return __gpu_lane_mask(); }

/// Lanes that skip the rest of an iteration wait for the others.
static void reconvergeInLoops() {
  launch(1, 32, [](uint32_t *Data) {
    uint32_t *Seen = Data + 16 * threadId();
#pragma nounroll
    for (uint32_t I = 0; I < 1 + threadId() % 4; ++I) {
      Seen[I] = activeLanes();
      if (threadId() / 8 == I)
        Seen[4 + I] = activeLanes();
    }
    Seen[8] = activeLanes();
  });
  const uint32_t InLoop[] = {0xFFFFFFFF, 0xEEEEEEEE, 0xCCCCCCCC, 0x88888888};
  for (uint32_t Lane = 0; Lane < 32; ++Lane) {
    const uint32_t *Seen = Memory + 16 * Lane;
    for (uint32_t I = 0; I <= Lane % 4; ++I) {
      assert(Seen[I] == InLoop[I]);
      assert(Lane / 8 != I || Seen[4 + I] == (InLoop[I] & 0xFFU << 8 * I));
    }
    assert(Seen[8] == 0xFFFFFFFF);
  }
}

/// Groups of eight lanes rotate their values, each for a time of its own.
static void shuffleInDivergentGroups() {
  launch(1, 128, [](uint32_t *Data) {
    const uint32_t Lane = __gpu_lane_id(), First = Lane & ~7U;
    uint32_t Value = threadId();
    for (uint32_t Turn = 0; Turn < threadId() / 8; ++Turn)
      Value = shuffle(0xFFULL << First, Value, First + (Lane + 1) % 8);
    Data[threadId()] = Value;
  });
  for (uint32_t I = 0; I < 128; ++I)
    assert(Memory[I] == (I & ~7U) + (I + I / 8) % 8);
}

static void dropValuesOfAbsentLanes() {
  launch(1, 20, [](uint32_t *Data) {
    uint32_t Sum = 1;
    for (uint32_t Distance = 1; Distance < 32; Distance *= 2) {
      const uint32_t Other = shuffle(~0ULL, Sum, threadId() + Distance);
      if (threadId() + Distance < 20)
        Sum += Other;
    }
    Data[threadId()] = Sum;
  });
  for (uint32_t I = 0; I < 20; ++I)
    assert(Memory[I] == 20 - I);
}

static void waitForEarlierTeams() {
  constexpr uint32_t Teams = 70000;
  launch(Teams, 1, [](uint32_t *Data) {
    while (loadAtomically(Data[0]) != teamId())
      ;
    storeAtomically(Data[0], teamId() + 1);
  });
  assert(Memory[0] == Teams);
}

static void meetAtSoftwareBarrier() {
  launch(3, 200, [](uint32_t *Data) {
    __atomic_fetch_add(&Data[teamId()], 1, __ATOMIC_RELEASE);
    while (loadAtomically(Data[teamId()]) != 200)
      ;
    __atomic_fetch_add(&Data[3], 1, __ATOMIC_RELAXED);
  });
  assert(Memory[3] == 600);
}

/// Two launches take turns, so neither can end before the other has started.
static void *playTurns(void *Player) {
  const uint32_t First = Player != nullptr;
  launch(1, 1, [First](uint32_t *Data) {
    for (uint32_t Turn = First; Turn < 6; Turn += 2) {
      while (loadAtomically(Data[0]) != Turn)
        ;
      storeAtomically(Data[0], Turn + 1);
    }
  });
  return nullptr;
}

static void overlapLaunches() {
  pthread_t Other;
  pthread_create(&Other, nullptr, playTurns, &Other);
  playTurns(nullptr);
  pthread_join(Other, nullptr);
  assert(Memory[0] == 6);
}

static void keepLargePrivateArrays() {
  launch(2, 4, [](uint32_t *Data) {
    constexpr uint32_t Length = 1 << 18;
    uint32_t Private[Length];
    for (uint32_t I = 0; I < Length; ++I)
      Private[I] = I * threadId();
    __gpu_sync_threads();
    Data[1 + threadId()] = Private[Data[0] + 1000];
  });
  assert(Memory[4] == 3000);
}

int main() {
  for (auto *Test :
       {reconvergeInLoops, shuffleInDivergentGroups, dropValuesOfAbsentLanes,
        waitForEarlierTeams, meetAtSoftwareBarrier, overlapLaunches,
        keepLargePrivateArrays}) {
    memset(Memory, 0, sizeof(Memory));
    Test();
  }
}
