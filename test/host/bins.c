// Bins that start at zero are not copied in. What an earlier launch left in the
// pinned memory must not show, even if the loop is empty or never reached.
//
// RUN: %cc_sim --offload-arch=gfx90a -O1 %s -o %t && %t
// RUN: XTEAM_WAIT=block %t
// RUN: %if gpu %{ xteam-clang -fopenmp --offload-arch=%gpu_arch -O2 %s -o %t && %t %}

#include <assert.h>

enum { NumBins = 300 };

static void check(int N, int Start, int Runs) {
  int Bins[NumBins] = {[NumBins - 1] = Start}, Split[NumBins] = {0};
#pragma omp target teams distribute parallel for reduction(+ : Bins)
  for (int I = 0; I < N; ++I)
    ++Bins[I % NumBins];
#pragma omp target teams reduction(+ : Split)
  if (Runs) {
#pragma omp distribute parallel for reduction(+ : Split)
    for (int I = 0; I < N; ++I)
      ++Split[I % NumBins];
  }
  for (int I = 0; I < NumBins; ++I) {
    assert(Bins[I] == N / NumBins + (I == NumBins - 1 ? Start : 0));
    assert(Split[I] == Runs * N / NumBins);
  }
}

int main(void) {
  check(2 * NumBins, 5, 1);
  check(0, 0, 1);
  check(NumBins, 0, 1);
  check(NumBins, 0, 0);
}
