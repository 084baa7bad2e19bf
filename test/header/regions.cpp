// The header works in ordinary OpenMP regions too. Team operations are refused
// in a generic kernel, where not all threads would call them.

// RUN: %cxx_sim --offload-arch=sm_90 -O0 %s -o %t && %t
// RUN: %cxx_sim --offload-arch=gfx90a -O2 %s -o %t && %t
// RUN: not %cxx_sim --offload-arch=gfx90a -O2 -DGENERIC -c %s -o %t.o 2>&1 \
// RUN:   | FileCheck %s
// CHECK: error: xteam::team and xteam::grid need all threads of a team, but {{.*}}reduceOverGrid

#include <assert.h>
#include <omp.h>
#include <xteam/grid.hpp>

static void reduceOverGrid() {
  long Slots[7], Sum = 0;
  uint32_t Arrived = 0;
#pragma omp target teams num_teams(7) thread_limit(100) map(Arrived, Sum)
  {
#ifdef GENERIC
    Slots[omp_get_team_num()] = 0;
#endif
#pragma omp parallel
    {
      long Value = omp_get_team_num() * 100 + omp_get_thread_num();
      if (xteam::grid::reduce(Value, xteam::plus(), {Slots, &Arrived}))
        Sum = Value;
    }
  }
  assert(Sum == 699 * 700 / 2 && Arrived == 0);
}

/// One atomic for the lanes that take a branch, in a loop that is fused.
static void reduceInBranch() {
  long Sum = 0;
#pragma omp target teams distribute parallel for map(Sum)
  for (long I = 0; I < 5000; ++I)
    if (I % 3 == 0) {
      const xteam::lane_mask Lanes = xteam::wave::active_lanes();
      const long Part = xteam::wave::reduce_active(I, xteam::plus(), Lanes);
      if (xteam::wave::lane() == xteam::first_lane(Lanes))
        __atomic_fetch_add(&Sum, Part, __ATOMIC_RELAXED);
    }
  assert(Sum == 3 * 1666 * 1667 / 2);
}

int main() {
  reduceOverGrid();
  reduceInBranch();
}
