// Team sizes just below, at and above multiples of 32 and 64 all give the same
// sum.
// FUSED: 1
#include "../smoke.h"
#include <stdio.h>

int main(void) {
  const int n = 9000,
            sizes[] = {32, 33, 48, 63, 64, 65, 96, 127, 129, 200, 1000, 1024};
  unsigned long long want = 0;
  for (int i = 0; i < n; ++i)
    want += (i + 1) * 0x9E3779B97F4A7C15ull;
  for (int t = 0; t < 12; ++t) {
    unsigned long long got = 0;
    int size = sizes[t];
#pragma omp target teams distribute parallel for num_teams(3)                  \
    thread_limit(size) reduction(+ : got)
    for (int i = 0; i < n; ++i)
      got += (i + 1) * 0x9E3779B97F4A7C15ull;
    if (got != want) {
      printf("%d threads: got %llu expected %llu\n", size, got, want);
      return 1;
    }
  }
  return finish();
}
