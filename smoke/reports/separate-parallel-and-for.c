// A reduction on a stand-alone for directive fills a team-local variable that
// the teams reduction then uses.
// FUSED: 1
#include "../smoke.h"
#include <stdio.h>
enum { GROUPS = 21, MEMBERS = 45 };

int main(void) {
  long got = 0, want = 0;
#pragma omp target teams distribute reduction(+ : got)
  for (int g = 0; g < GROUPS; ++g) {
    int local = g;
#pragma omp parallel
    {
#pragma omp for reduction(+ : local)
      for (int m = 0; m < MEMBERS; ++m)
        local += m * (g % 4);
    }
    got += (long)local * (g + 1);
  }
  for (int g = 0; g < GROUPS; ++g) {
    int local = g;
    for (int m = 0; m < MEMBERS; ++m)
      local += m * (g % 4);
    want += (long)local * (g + 1);
  }
  if (got != want) {
    printf("got %ld expected %ld\n", got, want);
    return 1;
  }
  return finish();
}
