// 1,000 deferred reductions are queued before any is awaited. Those that
// overlap must not share scratch.
// FUSED: 1
#include "../smoke.h"

enum { JOBS = 1000 };

int main(void) {
  const int n = at_full_speed() ? 200000 : 40;
  static double sums[JOBS];
  double *out = sums;
  for (int job = 0; job < JOBS; ++job) {
    out[job] = job;
#pragma omp target teams distribute parallel for nowait reduction(             \
        + : out[job : 1]) num_teams(n / 400 + 2) thread_limit(n / 1000 + 5)
    for (int i = 0; i < n + job % 7; ++i)
      out[job] += job;
  }
#pragma omp taskwait
  for (int job = 0; job < JOBS; ++job)
    CHECK_EQUAL(sums[job], job * (n + job % 7 + 1.0));
  return finish();
}
