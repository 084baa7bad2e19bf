// A library and its caller each hold a reduction. Builds as one file, or as two
// parts: -DLIBRARY_PART (static or shared library) and -DPROGRAM_PART.
// FUSED: 2
#include "../smoke.h"
#include <stdio.h>
long weighted_total(int n);

#ifndef PROGRAM_PART
#pragma omp declare target
int weight = 1;
#pragma omp end declare target

long weighted_total(int n) {
  long total = 0;
  weight = 6;
#pragma omp target update to(weight)
#pragma omp target teams distribute parallel for reduction(+ : total)
  for (int i = 0; i < n; ++i)
    total += weight * (i % 25);
  return total;
}
#endif

#ifndef LIBRARY_PART
int main(void) {
  const int n = 6500;
  double got = weighted_total(n), want = 0;
#pragma omp target teams distribute parallel for reduction(+ : got)
  for (int i = 0; i < n; ++i)
    got += 0.5 * i;
  for (int i = 0; i < n; ++i)
    want += 6 * (i % 25) + 0.5 * i;
  if (got != want) {
    printf("got %.17g expected %.17g\n", got, want);
    return 1;
  }
  return finish();
}
#endif
