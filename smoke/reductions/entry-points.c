// Every Xteam entry point and combiner, for every type.
// FUSED: 0 ONLY
#include "../smoke.h"
#include <xteam/entry_points.h>

enum { MAX_TEAMS = 1100 };
#if defined(SMOKE_ON_GPU) && !defined(__OPTIMIZE__)
// Unoptimised code needs too many registers for more.
enum { LARGE_TEAM = 250 };
#else
enum { LARGE_TEAM = 1000 };
#endif

/// Few terms are nonzero, so that even a __bf16 sum is exact.
#define TERM(T, k, count) ((T)(float)((k) % ((count) / 50 + 1) == 0))

#define LAUNCH(...)                                                            \
  OMP(target teams num_teams(teams) thread_limit(threads)                      \
          map(__VA_ARGS__, done) map(alloc : slots))                           \
  OMP(parallel num_threads(threads))

#define DEFINE_SUMS(t, T)                                                      \
  static void sums_##t(int teams, int threads) {                               \
    T slots[MAX_TEAMS], own[MAX_TEAMS], sum = 3, want = 0;                     \
    /* A GPU updates a whole word to add to half of it. */                     \
    _Alignas(16) T fast[2] = {5};                                              \
    uint32_t done = 0;                                                         \
    const int count = teams * threads;                                         \
    LAUNCH(sum, fast, own) {                                                   \
      const uint64_t k = omp_get_team_num() * threads + omp_get_thread_num();  \
      __kmpc_xteamr_##t(TERM(T, k, count), &sum, slots, &done,                 \
                        __kmpc_rfun_sum_##t, __kmpc_rfun_sum_lds_##t, 0, k,    \
                        teams, __MEMORY_SCOPE_DEVICE);                         \
      __kmpc_xteamr_##t##_fast_sum(                                            \
          TERM(T, k, count), fast, slots, &done, __kmpc_rfun_sum_##t,          \
          __kmpc_rfun_sum_lds_##t, 0, k, teams, __MEMORY_SCOPE_DEVICE);        \
      __kmpc_iteamr_##t(TERM(T, k, count), &own[omp_get_team_num()],           \
                        __kmpc_rfun_sum_##t, __kmpc_rfun_sum_lds_##t, 0, k);   \
    }                                                                          \
    for (int team = 0; team < teams; ++team) {                                 \
      T team_sum = 0;                                                          \
      for (int k = team * threads; k < (team + 1) * threads; ++k)              \
        team_sum += TERM(T, k, count);                                         \
      CHECK_EQUAL(own[team], team_sum);                                        \
      want += team_sum;                                                        \
    }                                                                          \
    CHECK_EQUAL(sum, want + 3);                                                \
    CHECK_EQUAL(fast[0], want + 5);                                            \
    CHECK_EQUAL(done, 0);                                                      \
  }

#define DEFINE_EXTREMES(t, T)                                                  \
  static void extremes_##t(int teams, int threads) {                           \
    T slots[MAX_TEAMS], low = 90, high = 2;                                    \
    uint32_t done = 0, other_done = 0;                                         \
    T other_slots[MAX_TEAMS];                                                  \
    const uint64_t last = teams * threads - 1;                                 \
    LAUNCH(low, high, other_done, other_slots) {                               \
      const uint64_t k = omp_get_team_num() * threads + omp_get_thread_num();  \
      __kmpc_xteamr_##t(k == last ? 7 : 50, &low, slots, &done,                \
                        __kmpc_rfun_min_##t, __kmpc_rfun_min_lds_##t, 100, k,  \
                        teams, __MEMORY_SCOPE_DEVICE);                         \
      __kmpc_xteamr_##t(k == last / 2 ? 80 : 50, &high, other_slots,           \
                        &other_done, __kmpc_rfun_max_##t,                      \
                        __kmpc_rfun_max_lds_##t, 0, k, teams,                  \
                        __MEMORY_SCOPE_DEVICE);                                \
    }                                                                          \
    CHECK_EQUAL(low, 7);                                                       \
    CHECK_EQUAL(high, 80);                                                     \
  }

XTEAM_REAL_TYPES(DEFINE_SUMS)
XTEAM_COMPLEX_TYPES(DEFINE_SUMS)
XTEAM_REAL_TYPES(DEFINE_EXTREMES)

/// A sum of 64-bit values that no double can hold, with the old result kept.
static void wide_integers(int teams, int threads) {
  unsigned long slots[MAX_TEAMS], sum = 1;
  uint32_t done = 0;
  LAUNCH(sum)
  __kmpc_xteamr_ul((1UL << 52) + 1, &sum, slots, &done, __kmpc_rfun_sum_ul,
                   __kmpc_rfun_sum_lds_ul, 0,
                   omp_get_team_num() * threads + omp_get_thread_num(), teams,
                   __MEMORY_SCOPE_DEVICE);
  CHECK(sum == 1 + ((1UL << 52) + 1) * teams * threads);
}

static void shared_memory_combiners(void) {
  int results[3];
#pragma omp target map(from : results)
  {
    // The host passes only the variables that its own copy of the region uses.
    results[0] = 0;
#if defined(__NVPTX__) || defined(__AMDGPU__)
    static XTEAM_LDS int pair[2] __attribute__((loader_uninitialized));
    pair[0] = 5, pair[1] = 3;
    __kmpc_rfun_sum_lds_i(&pair[0], &pair[1]);
    results[0] = pair[0];
    __kmpc_rfun_max_lds_i(&pair[0], &pair[1]);
    results[1] = pair[0];
    __kmpc_rfun_min_lds_i(&pair[0], &pair[1]);
    results[2] = pair[0];
#endif
  }
  CHECK(results[0] == 8 && results[1] == 8 && results[2] == 3);
}

#define RUN_SUMS(t, T) sums_##t(teams, threads);
#define RUN_EXTREMES(t, T) extremes_##t(teams, threads);

int main(void) {
  const int shapes[][2] = {
      {1, 1}, {1, 96}, {5, 33}, {2, LARGE_TEAM}, {MAX_TEAMS, 3}};
  for (int shape = 0; shape < 5; ++shape) {
    const int teams = shapes[shape][0], threads = shapes[shape][1];
    XTEAM_REAL_TYPES(RUN_SUMS)
    XTEAM_COMPLEX_TYPES(RUN_SUMS)
    XTEAM_REAL_TYPES(RUN_EXTREMES)
    wide_integers(teams, threads);
  }
  shared_memory_combiners();
  return finish();
}
