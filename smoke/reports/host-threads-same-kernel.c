// Several host threads launch the same reduction kernel at once, each into its
// own array element; no launch may see another launch's partial results.
// FUSED: 1
#include "../smoke.h"
#include <stdio.h>
enum { JOBS = 12, N = 6000 };

int main(void) {
  long slots[JOBS] = {0}, *out = slots;
#pragma omp parallel for num_threads(4) schedule(static, 1)
  for (int job = 0; job < JOBS; ++job) {
#pragma omp target teams distribute parallel for reduction(+ : out[job])
    for (int i = 0; i < N; ++i)
      out[job] += (i ^ job) % 101;
  }
  for (int job = 0; job < JOBS; ++job) {
    long want = 0;
    for (int i = 0; i < N; ++i)
      want += (i ^ job) % 101;
    if (slots[job] != want) {
      printf("job %d: got %ld expected %ld\n", job, slots[job], want);
      return 1;
    }
  }
  return finish();
}
