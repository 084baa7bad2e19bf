// A sum written by hand around an Xteam entry point, as ROCm's users do.

#include "Data.h"

#include <omp.h>
#include <xteam/entry_points.h>

void *llvm_omp_target_alloc_host(size_t Bytes, int Device);

enum { TeamSize = 512, MaxTeams = 512, InFlight = 8 };

void sumByEntryPoint(const Data *Arrays, long N, void *Result) {
  static double *TeamValues, *Total;
  static uint32_t *TeamsDone;
  if (!Total) {
    int Device = omp_get_default_device();
    TeamValues = omp_target_alloc(MaxTeams * sizeof(double), Device);
    TeamsDone = omp_target_alloc(sizeof(uint32_t), Device);
    omp_target_memset(TeamsDone, 0, sizeof(uint32_t), Device);
    Total = llvm_omp_target_alloc_host(sizeof(double), Device);
  }

  const double *X = Arrays->X;
  long Wanted = N / (TeamSize * InFlight) + 1;
  int Teams = Wanted < MaxTeams ? Wanted : MaxTeams;
  *Total = 0;
#pragma omp target teams distribute parallel for num_teams(Teams)              \
    num_threads(TeamSize) thread_limit(TeamSize)                               \
    is_device_ptr(TeamValues, TeamsDone, Total)                                \
    dist_schedule(static, TeamSize) schedule(static, 1)
  for (int K = 0; K < Teams * TeamSize; ++K) {
    double Sum = 0;
#pragma clang loop unroll_count(InFlight)
    for (long I = K; I < N; I += Teams * TeamSize)
      Sum += X[I];
    __kmpc_xteamr_d(Sum, Total, TeamValues, TeamsDone, __kmpc_rfun_sum_d,
                    __kmpc_rfun_sum_lds_d, 0, K, Teams, __MEMORY_SCOPE_DEVICE);
  }
  *(double *)Result = *Total;
}
