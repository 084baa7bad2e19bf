// target teams loop with an inner loop directive finds a minimum across teams.
// FUSED: 1
#include "../smoke.h"
#include <stdio.h>
enum { NY = 83, NX = 59 };
#define CELL(y, x) (2.5 + ((y) - 61) * ((y) - 61) + ((x) - 40) * ((x) - 40))

int main(void) {
  double got = 1e6, want = 1e6;
#pragma omp target teams loop reduction(min : got)
  for (int y = 0; y < NY; ++y) {
#pragma omp loop reduction(min : got)
    for (int x = 0; x < NX; ++x)
      if (CELL(y, x) < got)
        got = CELL(y, x);
  }
  for (int y = 0; y < NY; ++y)
    for (int x = 0; x < NX; ++x)
      if (CELL(y, x) < want)
        want = CELL(y, x);
  if (got != want) {
    printf("got %g expected %g\n", got, want);
    return 1;
  }
  return finish();
}
