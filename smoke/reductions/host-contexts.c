// A reduction can be launched from anywhere in a host program. Each context
// launches, and then each other context does, since a launch that polls leaves
// traces in libomp's teams.
// FUSED: 1

#include "../smoke.h"

#include <pthread.h>

static void launch(void) {
  long sum = 1;
#pragma omp target teams distribute parallel for reduction(+ : sum)            \
    num_teams(2) thread_limit(4)
  for (int i = 0; i < 20; ++i)
    sum += i;
#pragma omp critical
  CHECK_EQUAL(sum, 191);
}

static void in_teams(int teams) {
#pragma omp teams distribute num_teams(teams) thread_limit(2)
  for (int i = 0; i < 3; ++i)
    launch();
}

static void deferred_in_teams(int teams) {
#pragma omp teams distribute num_teams(teams) thread_limit(3)
  for (int i = 0; i < 3; ++i) {
    int done = 0;
#pragma omp target map(done) nowait
    ++done;
#pragma omp task
    launch();
#pragma omp taskwait
#pragma omp critical
    CHECK_EQUAL(done, 1);
  }
}

static void in_parallel(int threads) {
#pragma omp parallel num_threads(threads)
  {
    launch();
#pragma omp parallel num_threads(2)
    launch();
  }
}

static void in_parallel_teams(int count) {
#pragma omp teams num_teams(count) thread_limit(2)
  {
    in_parallel(1);
    in_parallel(2);
  }
}

static void in_tasks(int count) {
#pragma omp parallel num_threads(count)
#pragma omp single
  {
#pragma omp task untied
    launch();
#pragma omp task final(1)
#pragma omp task
    launch();
#pragma omp taskloop
    for (int i = 0; i < 2; ++i)
      launch();
  }
#pragma omp task
  launch();
}

static void *thread_main(void *count) {
  launch();
  in_parallel(*(int *)count);
  return NULL;
}

static void in_pthread(int count) {
  pthread_t thread;
  pthread_create(&thread, NULL, thread_main, &count);
  pthread_join(thread, NULL);
}

static void alone(int count) {
  while (count-- > 0)
    launch();
}

static void at_exit(void) {
  launch();
  if (failures)
    _Exit(1);
}

// libomp would cut the teams down to the machine's cores.
void kmp_set_defaults(const char *);

int main(void) {
  kmp_set_defaults("KMP_TEAMS_THREAD_LIMIT=8");
  atexit(at_exit);
  // libomp ends its threads for `nowait` regions with the first pthread.
  deferred_in_teams(1);
  deferred_in_teams(2);
  void (*const contexts[])(int) = {in_teams, in_parallel_teams, in_parallel,
                                   in_tasks, in_pthread,        alone};
  enum { ways = 2 * sizeof contexts / sizeof *contexts };
  for (int first = 0; first < ways; ++first)
    for (int second = first; second < ways; ++second) {
      contexts[first / 2](1 + first % 2);
      contexts[second / 2](1 + second % 2);
    }
  return finish();
}
