// Many short launches accumulate into an item that is already present on the
// device; the host reads it only once, at the end.
// FUSED: 1
#include "../smoke.h"
#include <stdio.h>
enum { STEPS = 150, N = 600 };

int main(void) {
  long got = 11, want = 11;
#pragma omp target enter data map(to : got)
  for (int step = 0; step < STEPS; ++step) {
#pragma omp target teams distribute parallel for num_teams(1 + step % 5)       \
    reduction(+ : got)
    for (int i = 0; i < N; ++i)
      got += (i + step) % 10;
  }
#pragma omp target exit data map(from : got)
  for (int step = 0; step < STEPS; ++step)
    for (int i = 0; i < N; ++i)
      want += (i + step) % 10;
  if (got != want) {
    printf("got %ld expected %ld\n", got, want);
    return 1;
  }
  return finish();
}
