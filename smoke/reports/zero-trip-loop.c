// An empty iteration space leaves the items unchanged, also right after a
// non-empty launch.
// FUSED: 1
#include "../smoke.h"
#include <stdio.h>

int main(void) {
  volatile int ends[] = {0, 900, 0, -4, 1};
  for (int t = 0; t < 5; ++t) {
    int end = ends[t], top = -8, want_top = -8;
    double sum = 6.5, want_sum = 6.5;
#pragma omp target teams distribute parallel for reduction(+ : sum)            \
    reduction(max : top)
    for (int i = 0; i < end; ++i) {
      sum += i + 1;
      if (i > top)
        top = i;
    }
    for (int i = 0; i < end; ++i) {
      want_sum += i + 1;
      if (i > want_top)
        want_top = i;
    }
    if (sum != want_sum || top != want_top) {
      printf("end %d: got %g %d expected %g %d\n", end, sum, top, want_sum,
             want_top);
      return 1;
    }
  }
  return finish();
}
