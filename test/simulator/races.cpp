// Bugs that no check names still show: fresh shared memory is poisoned, and the
// seed decides the order of teams, waves and lanes.

// RUN: %cxx_sim -fopenmp-extensions --offload-arch=sm_90 -O2 %s -o %t
// RUN: env XTEAM_SIM_SEED=1 %t > %t.first
// RUN: FileCheck %s < %t.first
// RUN: env XTEAM_SIM_SEED=1 %t | diff - %t.first
// RUN: env XTEAM_SIM_SEED=2 %t | not diff - %t.first
// RUN: env XTEAM_SIM_SEED=many not --crash %t 2>&1 | FileCheck %s --check-prefix=SEED
// RUN: env XTEAM_SIM_LANES=12 not --crash %t 2>&1 | FileCheck %s --check-prefix=LANES
// RUN: env XTEAM_SIM_LANES=16 not --crash %t 2>&1 | FileCheck %s --check-prefix=FIXED
// SEED: XTEAM_SIM_SEED must be a whole number, not 'many'
// LANES: XTEAM_SIM_LANES must be 8, 16, 32 or 64, not 12
// FIXED: compiled for 32 lanes; build it with --xteam-sim=any-width

#include "Inputs/Bare.h"

/// Says whether the kernel leaves more than one value in the first word.
template <class Body>
static void report(const char *Name, int Teams, int Threads, Body Kernel) {
  uint32_t Previous = 0, Changes = 0, Digest = 0;
  for (int Run = 0; Run < 100; ++Run) {
    Memory[0] = Memory[1] = 0;
    launch(Teams, Threads, Kernel);
    Changes += Run > 0 && Memory[0] != Previous;
    Previous = Memory[0];
    Digest = 31 * Digest + Previous;
  }
  printf("%s: %s %x\n", Name, Changes ? "varies" : "is stable", Digest);
}

int main() {
  // Seats are reused, so the last team follows others that wrote here.
  // CHECK: unset shared memory: 7fff7fff
  launch(100, 2, [](uint32_t *Data) {
    SHARED uint32_t Counts[2];
    if (teamId() != 99 || threadId() == 1)
      Counts[threadId()] = teamId();
    __gpu_sync_threads();
    if (teamId() == 99)
      Data[threadId()] = Counts[Data[2]];
  });
  printf("unset shared memory: %x\n", Memory[0]);

  // CHECK: last team: varies
  report("last team", 20, 1, [](uint32_t *Data) { Data[0] = teamId(); });

  // CHECK: missing team barrier: varies
  report("missing team barrier", 1, 64, [](uint32_t *Data) {
    if (threadId() == 40)
      Data[1] = 1;
    if (threadId() == 0)
      Data[0] = Data[1];
  });

  // CHECK: missing wave barrier: varies
  report("missing wave barrier", 1, 32, [](uint32_t *Data) {
    if (threadId() == 16)
      Data[1] = 1;
    if (threadId() == 0)
      Data[0] = Data[1];
  });

  // CHECK: split increment: varies
  report("split increment", 4, 64, [](uint32_t *Data) {
    storeAtomically(Data[0], loadAtomically(Data[0]) + 1);
  });

  // CHECK: atomic increment: is stable
  report("atomic increment", 4, 64,
         [](uint32_t *Data) { __atomic_fetch_add(Data, 1, __ATOMIC_RELAXED); });
}
