// With many teams of fewer threads than one wave, lanes that do not exist add
// nothing.
// FUSED: 1
#include "../smoke.h"
#include <stdio.h>

int main(void) {
  const int n = 8000, limits[] = {1, 2, 3, 7, 16, 24, 31};
  for (int t = 0; t < 7; ++t) {
    long sum = 0, want_sum = 0;
    int low = 1 << 30, want_low = low, limit = limits[t];
#pragma omp target teams distribute parallel for num_teams(150)                \
    thread_limit(limit) reduction(+ : sum) reduction(min : low)
    for (int i = 0; i < n; ++i) {
      sum += i + limit;
      if (n - i + 10 < low)
        low = n - i + 10;
    }
    for (int i = 0; i < n; ++i) {
      want_sum += i + limit;
      if (n - i + 10 < want_low)
        want_low = n - i + 10;
    }
    if (sum != want_sum || low != want_low) {
      printf("limit %d: got %ld %d expected %ld %d\n", limit, sum, low,
             want_sum, want_low);
      return 1;
    }
  }
  return finish();
}
