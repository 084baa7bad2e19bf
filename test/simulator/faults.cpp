// Each check of the simulator stops the bug that is planted for it.

// DEFINE: %{build} = %cxx_sim -fopenmp-extensions %s -o %t
// DEFINE: %{vendor} =
// DEFINE: %{run} = %t | env XTEAM_SIM_PATIENCE_MS=50 xargs -t -n1 \
// DEFINE:   not --crash %t 2>&1 \
// DEFINE:   | FileCheck %s --check-prefixes=CHECK,%{vendor}
// REDEFINE: %{vendor} = NVIDIA
// RUN: %{build} --offload-arch=sm_90 -O2 && %{run}
// REDEFINE: %{vendor} = AMD
// RUN: %{build} --offload-arch=gfx90a -O2 && %{run}
// RUN: %{build} --offload-arch=gfx1100 -O0 -g && %{run}

#include "Inputs/Bare.h"

/// Needs its barrier, so the optimiser keeps that.
[[gnu::always_inline]] static inline void rotate(uint32_t *Data) {
  const uint32_t Next = Data[threadId() + 1];
  __gpu_sync_threads();
  Data[threadId()] = Next;
}

// CHECK-LABEL: barrier-after-exit
// CHECK-NEXT: xteam-sim: error: kernel __omp_offloading_{{.*}}, team 2, thread 70: does not reach the barrier at which thread {{[0-9]+}} waits: it has ended
static void barrierAfterExit() {
  launch(3, 128, [](uint32_t *Data) {
    if (teamId() == 2 && threadId() == 70)
      return;
    rotate(Data);
  });
}

// CHECK-LABEL: barrier-in-branch
// CHECK-NEXT: team 0, thread {{[0-9]+}}: does not reach the barrier at which thread 0 waits: it waits elsewhere
static void barrierInBranch() {
  launch(1, 32, [](uint32_t *Data) {
    if (threadId() < 5)
      rotate(Data);
    rotate(Data + 64);
  });
}

// CHECK-LABEL: endless-spin
// CHECK-NEXT: team 1, thread 3: deadlock: spins on memory that no thread changes
static void endlessSpin() {
  launch(2, 64, [](uint32_t *Data) {
    if (teamId() == 1 && threadId() == 3)
      while (!loadAtomically(Data[0]))
        ;
  });
}

// Hardware has room for only so many teams, and starts them in order.
// CHECK-LABEL: wait-for-later-team
// CHECK-NEXT: thread 0: deadlock: spins
static void waitForLaterTeam() {
  launch(1000, 1, [](uint32_t *Data) {
    if (teamId() == 999)
      storeAtomically(Data[0], 1);
    while (!loadAtomically(Data[0]))
      ;
  });
}

// NVIDIA's lanes wait for their members; AMD's run in lock step.
// CHECK-LABEL: wave-deadlock
// NVIDIA-NEXT: team 0, thread 0: deadlock: waits at a wave barrier that some lanes of its member mask do not reach
// AMD-NEXT: team 0, thread {{[0-9]+}}: deadlock: spins
static void waveDeadlock() {
  launch(1, 32, [](uint32_t *Data) {
#ifdef __AMDGPU__
    while (__atomic_exchange_n(Data, 1, __ATOMIC_ACQUIRE))
      ;
    storeAtomically(Data[0], 0);
#else
    if (threadId() < 8)
      __gpu_sync_lane(0xFFFF);
    rotate(Data);
#endif
  });
}

// CHECK-LABEL: absent-lane
// CHECK-NEXT: team 0, thread 19: uses a value that was shuffled from an absent lane
static void absentLane() {
  launch(1, 20, [](uint32_t *Data) {
    Data[threadId()] = 1 + shuffle(~0ULL, threadId(), threadId() + 1);
  });
}

// CHECK-LABEL: shared-overrun
// CHECK-NEXT: team 0, thread 32: shared memory overrun: byte 128 of {{.*}}Scratch, which has 128
static void sharedOverrun() {
  launch(1, 33, [](uint32_t *Data) {
    SHARED uint32_t Scratch[32];
    Scratch[threadId()] = threadId();
    __gpu_sync_threads();
    Data[threadId()] = Scratch[threadId() / 2];
  });
}

// CHECK-LABEL: shared-underrun
// CHECK-NEXT: team 0: shared memory overrun: a write before the start of {{.*}}Scratch
static void sharedUnderrun() {
  launch(1, 32, [](uint32_t *Data) {
    SHARED uint32_t Scratch[32];
    Scratch[static_cast<int>(threadId() + Data[0]) - 1] = threadId();
    __gpu_sync_threads();
    Data[1 + threadId()] = Scratch[threadId() / 2];
  });
}

// CHECK-LABEL: misaligned-vector
// CHECK-NEXT: team 0, thread 1: misaligned address {{.*}} needs an alignment of 16
static void misalignedVector() {
  launch(1, 2, [](uint32_t *Data) {
    using Quad [[gnu::vector_size(16)]] = uint32_t;
    *reinterpret_cast<Quad *>(Data + 5 * threadId()) += 1;
  });
}

// CHECK-LABEL: wild-pointer
// CHECK-NEXT: team 0, thread 0: invalid memory access at 0x40
static void wildPointer() {
  launch(1, 1, [](uint32_t *Data) {
    *reinterpret_cast<uint32_t *>(uintptr_t{64} + Data[0]) = 1;
  });
}

// CHECK-LABEL: foreign-stack
// CHECK-NEXT: team 0, thread 1: reaches into the stack of another thread
static void foreignStack() {
  launch(1, 2, [](uint32_t *Data) {
    auto *Own = static_cast<uint32_t *>(__builtin_alloca(4));
    *Own = threadId();
    auto *Published = reinterpret_cast<uint32_t *volatile *>(Data + 2);
    if (threadId() == 0)
      *Published = Own;
    __gpu_sync_threads();
    Data[threadId()] = **Published;
    rotate(Data + 8);
  });
}

// CHECK-LABEL: foreign-shared
// CHECK-NEXT: team 1, thread 0: reaches into the shared memory of another team
static void foreignShared() {
  launch(2, 1, [](uint32_t *Data) {
    SHARED uint32_t Scratch;
    auto *Published = reinterpret_cast<uint32_t *volatile *>(Data + 2);
    if (teamId() == 0)
      *Published = (uint32_t *)&Scratch;
    while (!*Published)
      ;
    **Published = 1;
  });
}

static void recurse(uint32_t *Data) {
  if (!loadAtomically(Data[0]))
    recurse(Data);
  storeAtomically(Data[1], 1);
}

// CHECK-LABEL: endless-recursion
// CHECK-NEXT: team 0, thread 0: stack overflow
static void endlessRecursion() {
  launch(1, 1, [](uint32_t *Data) { recurse(Data); });
}

// CHECK-LABEL: planted-trap
// CHECK-NEXT: team 4, thread 9: trap
static void plantedTrap() {
  launch(5, 10, [](uint32_t *) {
    if (teamId() == 4 && threadId() == 9)
      __builtin_trap();
  });
}

// CHECK-LABEL: large-team
// CHECK-NEXT: cannot launch teams of 2000 threads
static void largeTeam() {
  launch(1, 2000, [](uint32_t *) {});
}

// CHECK-LABEL: large-dynamic-memory
// NVIDIA-NEXT: bytes of shared memory; a team has 232448
// AMD-NEXT: bytes of shared memory; a team has 65536
static void largeDynamicMemory() {
#pragma omp target teams ompx_bare num_teams(1) thread_limit(1)                \
    ompx_dyn_cgroup_mem(1 << 18)
  {
  }
}

// CHECK-LABEL: missing-argument
// CHECK-NEXT: takes more arguments than the host passes
static void missingArgument() {
  [[maybe_unused]] int Result = 0;
#pragma omp target map(from : Result)
  {
#if defined(__NVPTX__) || defined(__AMDGPU__)
    Result = 1;
#endif
  }
}

/// Runs the named bug, or lists them all.
int main(int Count, char **Arguments) {
  const struct {
    const char *Name;
    void (*Run)();
  } Bugs[] = {{"barrier-after-exit", barrierAfterExit},
              {"barrier-in-branch", barrierInBranch},
              {"endless-spin", endlessSpin},
              {"wait-for-later-team", waitForLaterTeam},
              {"wave-deadlock", waveDeadlock},
              {"absent-lane", absentLane},
              {"shared-overrun", sharedOverrun},
              {"shared-underrun", sharedUnderrun},
              {"misaligned-vector", misalignedVector},
              {"wild-pointer", wildPointer},
              {"foreign-stack", foreignStack},
              {"foreign-shared", foreignShared},
              {"endless-recursion", endlessRecursion},
              {"planted-trap", plantedTrap},
              {"large-team", largeTeam},
              {"large-dynamic-memory", largeDynamicMemory},
              {"missing-argument", missingArgument}};
  for (const auto &Bug : Bugs)
    if (Count == 1)
      puts(Bug.Name);
    else if (strcmp(Arguments[1], Bug.Name) == 0)
      Bug.Run();
}
