// A product of C complex values starts from 1+0i and uses a true complex
// multiply.
// FUSED: 1
#include "../smoke.h"
#include <complex.h>
#include <stdio.h>

// Quarter turns and a few factors of 1+i keep every partial product exact.
#define FACTOR(i)                                                              \
  ((i) % 500 == 3 ? 1.0 + 1.0 * I : (i) % 7 == 0 ? 1.0 * I : 1.0)

int main(void) {
  const int n = 4321;
  double _Complex got = 3.0, want = 3.0;
#pragma omp target teams distribute parallel for reduction(* : got)
  for (int i = 0; i < n; ++i)
    got *= FACTOR(i);
  for (int i = 0; i < n; ++i)
    want *= FACTOR(i);
  if (got != want) {
    printf("got (%g,%g) expected (%g,%g)\n", creal(got), cimag(got),
           creal(want), cimag(want));
    return 1;
  }
  return finish();
}
