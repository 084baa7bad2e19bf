// A large (8 KiB) constant-length heap section is reduced inside a target data
// region.
// FUSED: 1
#include "../smoke.h"
#include <stdio.h>
#include <stdlib.h>
enum { CELLS = 1024, ROWS = 120, COLS = 90 };

int main(void) {
  double *got = calloc(CELLS, sizeof *got), *want = calloc(CELLS, sizeof *want);
#pragma omp target data map(tofrom : got[0 : CELLS])
#pragma omp target teams distribute parallel for collapse(2) num_teams(5)      \
    thread_limit(64) reduction(+ : got[0 : CELLS])
  for (int r = 0; r < ROWS; ++r)
    for (int c = 0; c < COLS; ++c)
      got[(r * 37 + c * 11) % CELLS] += 0.25 * (r + c);
  for (int r = 0; r < ROWS; ++r)
    for (int c = 0; c < COLS; ++c)
      want[(r * 37 + c * 11) % CELLS] += 0.25 * (r + c);
  for (int k = 0; k < CELLS; ++k)
    if (got[k] != want[k]) {
      printf("element %d: got %g expected %g\n", k, got[k], want[k]);
      return 1;
    }
  free(got);
  free(want);
  return finish();
}
