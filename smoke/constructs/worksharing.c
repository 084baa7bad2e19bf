// Every schedule runs each iteration once, on the thread that it promises.
// FUSED: 5 ONLY
#include "../smoke.h"
#include <string.h>

enum { N = 333, THREADS = 37 };

static int owner[N], runs[N], order[N], last;

#define RUN(...)                                                               \
  memset(runs, 0, sizeof runs);                                                \
  OMP(target parallel num_threads(THREADS) map(owner, runs, last))             \
  OMP(for lastprivate(last) __VA_ARGS__)                                       \
  for (int i = 0; i < N; ++i) {                                                \
    owner[i] = omp_get_thread_num();                                           \
    last = i;                                                                  \
    ++runs[i];                                                                 \
  }                                                                            \
  for (int i = 0; i < N; ++i)                                                  \
    CHECK_EQUAL(runs[i], 1);                                                   \
  CHECK_EQUAL(last, N - 1)

#define RUN_ORDERED(...)                                                       \
  last = 0;                                                                    \
  OMP(target parallel for num_threads(THREADS) map(owner, order, last)         \
          ordered __VA_ARGS__)                                                 \
  for (unsigned i = 0; i < N; ++i) {                                           \
    owner[i] = omp_get_thread_num();                                           \
    OMP(ordered)                                                               \
    order[last++] = i;                                                         \
  }                                                                            \
  for (int i = 0; i < N; ++i)                                                  \
  CHECK_EQUAL(order[i], i)

static void check_chunks(int chunk) {
  for (int i = 0; i < N; ++i)
    CHECK_EQUAL(owner[i], i / chunk % THREADS);
}

static void runtime_schedule(omp_sched_t kind, int chunk) {
  long sum = 0;
  omp_sched_t kind_seen;
  int chunk_seen;
#pragma omp target teams num_teams(1) thread_limit(THREADS + chunk - chunk)    \
    map(owner, sum, kind_seen, chunk_seen)
  {
    omp_set_schedule(kind, chunk);
    omp_get_schedule(&kind_seen, &chunk_seen);
#pragma omp parallel for schedule(runtime) reduction(+ : sum)
    for (long i = 0; i < N; ++i) {
      owner[i] = omp_get_thread_num();
      // An inner loop must leave the outer one's place alone.
#pragma omp parallel for schedule(dynamic, 2) reduction(+ : sum)
      for (unsigned long j = 0; j < 3; ++j)
        sum += i;
    }
  }
  CHECK(kind_seen == kind && chunk_seen == chunk);
  CHECK_EQUAL(sum, 3L * N * (N - 1) / 2);
}

static void distribution(int chunk) {
  // NOT FUSED
#pragma omp target teams distribute num_teams(THREADS)                         \
    dist_schedule(static, chunk) lastprivate(last) map(owner, last)
  for (int i = 0; i < N; ++i) {
    owner[i] = omp_get_team_num();
    last = -i;
  }
  check_chunks(chunk);
  CHECK_EQUAL(last, 1 - N);
}

int main(void) {
  RUN(schedule(static));
  check_chunks(N / THREADS);
  RUN(schedule(static, 4));
  check_chunks(4);
  RUN(schedule(nonmonotonic : dynamic, 5));
  RUN(schedule(guided, 2));
  RUN(schedule(simd : static, 3));
  RUN_ORDERED(schedule(static));
  check_chunks(N / THREADS);
  RUN_ORDERED(schedule(static, 2));
  check_chunks(2);
  RUN_ORDERED(schedule(dynamic));
  runtime_schedule(omp_sched_static, 6);
  check_chunks(6);
  runtime_schedule(omp_sched_static, 0);
  check_chunks(N / THREADS);
  runtime_schedule(omp_sched_guided, 1);
  distribution(3);
  return finish();
}
