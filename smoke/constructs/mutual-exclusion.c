// Critical sections and locks protect plain updates.
// FUSED: 1 ONLY
#include "../smoke.h"

enum { TEAMS = 3, THREADS = 70 };

int main(void) {
  int unnamed = 0, named = 0;
#pragma omp target teams distribute parallel for num_teams(TEAMS)              \
    thread_limit(THREADS) map(unnamed, named)
  for (int i = 0; i < 500; ++i) {
#pragma omp critical
    ++unnamed;
    if (i % 3 == 0) {
#pragma omp critical(name) hint(omp_sync_hint_contended)
      ++named;
    }
  }
  CHECK_EQUAL(unnamed, 500);
  CHECK_EQUAL(named, 167);

  int locked = 0, tested = 0, depth = 0;
#pragma omp target map(locked, tested, depth)
  {
    omp_lock_t lock;
    omp_nest_lock_t nest_lock;
    omp_init_lock(&lock);
    omp_init_nest_lock(&nest_lock);
#pragma omp parallel num_threads(THREADS)
    {
      omp_set_lock(&lock);
      ++locked;
      omp_unset_lock(&lock);

      omp_set_nest_lock(&nest_lock);
      depth += omp_test_nest_lock(&nest_lock);
      omp_unset_nest_lock(&nest_lock);
      omp_unset_nest_lock(&nest_lock);
#pragma omp barrier
#pragma omp single
      {
        tested += omp_test_lock(&lock);
        tested += omp_test_lock(&lock);
        omp_unset_lock(&lock);
      }
    }
    omp_destroy_lock(&lock);
    omp_destroy_nest_lock(&nest_lock);
  }
  CHECK_EQUAL(locked, THREADS);
  CHECK_EQUAL(depth, 2 * THREADS);
  CHECK_EQUAL(tested, 1);
  return finish();
}
