// The usual bandwidth test: a simd dot product over arrays that stay on the
// device.
// FUSED: 1
#include "../smoke.h"
#include <stdio.h>
#include <stdlib.h>

int main(void) {
  const int n = 200003;
  double *u = malloc(n * sizeof *u), *v = malloc(n * sizeof *v), got = 0,
         want = 0;
  for (int i = 0; i < n; ++i) {
    u[i] = 0.5 * (i % 23);
    v[i] = i % 7 - 2;
    want += u[i] * v[i];
  }
#pragma omp target enter data map(to : u[0 : n], v[0 : n])
#pragma omp target teams distribute parallel for simd reduction(+ : got)
  for (int i = 0; i < n; ++i)
    got += u[i] * v[i];
#pragma omp target exit data map(delete : u[0 : n], v[0 : n])
  free(u);
  free(v);
  if (got != want) {
    printf("got %.17g expected %.17g\n", got, want);
    return 1;
  }
  return finish();
}
