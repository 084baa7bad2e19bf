// Arrays far larger than a thread's stack reduce as bins, with little scratch.

// RUN: %cc_sim --offload-arch=gfx1100 -O2 %s -o %t && %t
// RUN: %if gpu %{ xteam-clang -fopenmp --offload-arch=%gpu_arch -O2 %s -o %t && %t %}

#include <assert.h>

enum { Bins = 65536, N = 3 * Bins };

static long Counts[Bins];
static double Sums[Bins];

int main(void) {
  long *Section = Counts;
#pragma omp target teams distribute parallel for reduction(                    \
        + : Section[0 : Bins], Sums)
  for (int I = 0; I < N; ++I) {
    ++Section[I * 77 % Bins];
    Sums[I % Bins] += I * 0.5;
  }
  for (int I = 0; I < Bins; ++I)
    assert(Counts[I] == 3 && Sums[I] == 1.5 * (I + Bins));
}
