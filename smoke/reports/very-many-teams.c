// Team counts on both sides of 1024 and above 65536 lose no team's
// contribution.
// FUSED: 1
#include "../smoke.h"
#include <stdio.h>

int main(void) {
  const int counts[] = {1, 1023, 1024, 1025, 2500, 66000};
  for (int t = 0; t < 6; ++t) {
    int teams = counts[t], n = 2 * teams;
    long got = 0, want = 0;
#pragma omp target teams distribute parallel for num_teams(teams)              \
    thread_limit(2) reduction(+ : got)
    for (int i = 0; i < n; ++i)
      got += 3L * i + 1;
    for (int i = 0; i < n; ++i)
      want += 3L * i + 1;
    if (got != want) {
      printf("%d teams: got %ld expected %ld\n", teams, got, want);
      return 1;
    }
  }
  return finish();
}
