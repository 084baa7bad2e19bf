// When a region runs on the host, its threads share one copy of a scalar that
// is not mapped, also of one that is passed by address.
// FUSED: 1 ONLY

#include "../smoke.h"

static void share(bool &flag, bool on_device) {
  _Complex double complex = 1;
  __int128 wide = 2;
  long total = 0;
#pragma omp target parallel num_threads(4) if (target : on_device) nowait map( \
        from : total)
  {
#pragma omp for
    for (int i = 0; i < 100; ++i) {
#pragma omp critical
      complex += 1, wide += 10, flag |= i == 99;
    }
#pragma omp masked
    total = (long)__real__ complex + (long)wide + 10000L * flag;
  }
#pragma omp taskwait
  CHECK_EQUAL(total, 101 + 1002 + 10000);
  CHECK(complex == 1 && wide == 2 && !flag);

  total = 0;
  // MAYBE FUSED
#pragma omp target teams distribute parallel for num_teams(1)                  \
    num_threads(4) if (target : on_device) map(total)
  for (int i = 0; i < 100; ++i) {
#pragma omp critical
    total = (long)(wide += 1);
  }
  CHECK_EQUAL(total, 102);
  CHECK(wide == 2);
}

/// The one team must not wait for the threads that met the construct.
static void one_team_among_threads() {
  long sum = 0;
  int never = 0;
#pragma omp parallel num_threads(6)
#pragma omp single
  {
    // MAYBE FUSED
#pragma omp target teams distribute reduction(+ : sum) if (never)
    for (int i = 0; i < 100; ++i)
      ++sum;
  }
  CHECK_EQUAL(sum, 100);
}

int main() {
  one_team_among_threads();
  bool flag = false;
  share(flag, false);
  share(flag, true);
  return finish();
}
