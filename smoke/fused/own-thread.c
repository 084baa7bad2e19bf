// A loop that asks who runs it, or that relies on the order within a thread,
// gets the answers that OpenMP promises.
// FUSED: 4
#include "../smoke.h"

enum { N = 5000 };

static int thread_number(void) { return omp_get_thread_num(); }
static int (*volatile hidden_thread_number)(void) = thread_number;
#pragma omp declare target to(hidden_thread_number)

int main(void) {
  long right = 0;
#pragma omp target teams distribute parallel for reduction(+ : right)          \
    num_teams(3) thread_limit(64)
  for (int i = 0; i < N; ++i)
    right += omp_get_thread_num() == i % 64 && omp_get_num_threads() == 64 &&
             omp_get_team_num() == i / 64 % 3 && omp_in_parallel();
  CHECK_EQUAL(right, N);

  right = 0;
#pragma omp target teams distribute parallel for reduction(+ : right)          \
    num_teams(3) thread_limit(64)
  for (int i = 0; i < N; ++i)
    right += hidden_thread_number() == i % 64 && omp_get_level() == 1;
  CHECK_EQUAL(right, N);

  // One thread in all runs the iterations in order.
  int chain[N] = {0};
  long sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum)            \
    num_teams(1) thread_limit(1)
  for (int i = 1; i < N; ++i)
    sum += chain[i] = chain[i - 1] + 1;
  CHECK_EQUAL(sum, (long)N * (N - 1) / 2);

  // The iterations of a chunk run in order too.
  sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum)            \
    dist_schedule(static, 100) schedule(static, 10)
  for (int i = 0; i < N; ++i)
    sum += chain[i] = i % 10 == 0 ? 0 : chain[i - 1] + 1;
  CHECK_EQUAL(sum, N / 10 * 45);
  return finish();
}
