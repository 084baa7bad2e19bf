// _Float16 sum and maximum; every partial sum is a small integer, so the result
// is exact.
// FUSED: 1
#include "../smoke.h"
#include <stdio.h>

int main(void) {
  const int n = 1900;
  _Float16 sum = 5, top = -900, want_sum = 5, want_top = -900;
#pragma omp target teams distribute parallel for reduction(+ : sum)            \
    reduction(max : top)
  for (int i = 0; i < n; ++i) {
    _Float16 v = (_Float16)(-2 - (i + 77) % 500);
    sum += (_Float16)(i % 3 != 0);
    if (v > top)
      top = v;
  }
  for (int i = 0; i < n; ++i) {
    _Float16 v = (_Float16)(-2 - (i + 77) % 500);
    want_sum += (_Float16)(i % 3 != 0);
    if (v > want_top)
      want_top = v;
  }
  if (sum != want_sum || top != want_top) {
    printf("got %g %g expected %g %g\n", (double)sum, (double)top,
           (double)want_sum, (double)want_top);
    return 1;
  }
  return finish();
}
