// Team sizes around the wave sizes and team counts around the reduction
// buffer's length are honoured, and no thread's value is lost or counted twice.
// FUSED: 2
#include "../smoke.h"

static void check(int teams, int threads) {
  const long n = (long)teams * threads + threads / 2;
  unsigned long sum = 7, want = 7;
  int teams_seen = 0, threads_seen = 0;
#pragma omp target teams distribute parallel for num_teams(teams)              \
    thread_limit(threads) num_threads(threads) reduction(+ : sum)              \
    reduction(max : teams_seen, threads_seen)
  for (long i = 0; i < n; ++i) {
    sum += (i + 1) * (i + 3) * 0x9E3779B97F4A7C15UL;
    teams_seen = omp_get_num_teams();
    threads_seen = omp_get_num_threads();
  }
  // Without the queries the compiler is free to choose another path.
  unsigned long blind = 7;
#pragma omp target teams distribute parallel for num_teams(teams)              \
    thread_limit(threads) reduction(+ : blind)
  for (long i = 0; i < n; ++i)
    blind += (i + 1) * (i + 3) * 0x9E3779B97F4A7C15UL;

  for (long i = 0; i < n; ++i)
    want += (i + 1) * (i + 3) * 0x9E3779B97F4A7C15UL;
  CHECK_THAT(sum == want && blind == want, "%d teams of %d", teams, threads);
  CHECK_EQUAL(teams_seen, teams);
#if defined(SMOKE_ON_GPU) && !defined(__OPTIMIZE__)
  // Unoptimised code needs too many registers for the largest teams.
  if (threads > 512 && threads_seen >= 512)
    return;
#endif
  CHECK_EQUAL(threads_seen, threads);
}

int main(void) {
  const int sizes[] = {1, 2, 31, 32, 33, 63, 64, 65, 96, 1000, 1024};
  const int counts[] = {1, 2, 1023, 1024, 1025, 70000};
  for (int s = 0; s < 11; ++s)
    for (int c = 0; c < 6; ++c)
      // At least every size and every count, if not their costly products.
      if (at_full_speed() || c < 2 || s == 0 || (c < 5 && s == c))
        check(counts[c], sizes[s]);
  return finish();
}
