// Values combine in one tree over thread numbers, whatever the wave size: a sum
// that is sensitive to order has the bits of a serial model of that tree.
// FUSED: 1
#include "../smoke.h"

static float term(int i) {
  return (float)(i * 2654435761U % 1999) * (i % 3 ? 0x1p-12F : -0x1p7F);
}

static float tree(float *values, int count) {
  for (int distance = 1; distance < count; distance *= 2)
    for (int i = 0; i + distance < count; i += 2 * distance)
      values[i] += values[i + distance];
  return values[0];
}

static void check(int teams, int limit) {
  float sum = 0, team_sums[teams], thread_terms[limit];
  int threads = 0;
#pragma omp target teams num_teams(teams) thread_limit(limit)                  \
    reduction(+ : sum) reduction(max : threads)
#pragma omp parallel reduction(+ : sum) reduction(max : threads)
  {
    threads = omp_get_num_threads();
    sum += term(omp_get_team_num() * threads + omp_get_thread_num());
  }
  CHECK(threads > limit / 2);

  for (int team = 0; team < teams; ++team) {
    for (int thread = 0; thread < threads; ++thread)
      thread_terms[thread] = term(team * threads + thread);
    team_sums[team] = tree(thread_terms, threads);
  }
  const float want = tree(team_sums, teams);
  CHECK_THAT(sum == want, "%d teams of %d: %a, not %a", teams, threads, sum,
             want);
}

int main(void) {
  check(1, 1000);
  check(7, 97);
  check(200, 33);
  check(513, 3);
  check(3700, 2);
  return finish();
}
