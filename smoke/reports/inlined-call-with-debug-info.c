// A reduction whose body inlines a helper builds and runs with debug
// information.
// FUSED: 1
#include "../smoke.h"
#include <stdio.h>

static inline unsigned digit_sum(unsigned v) {
  unsigned s = 0;
  for (; v; v /= 10)
    s += v % 10;
  return s;
}

int main(void) {
  unsigned got = 0, want = 0;
#pragma omp target teams distribute parallel for reduction(+ : got)
  for (unsigned v = 0; v < 7777; ++v)
    got += digit_sum(v);
  for (unsigned v = 0; v < 7777; ++v)
    want += digit_sum(v);
  if (got != want) {
    printf("got %u expected %u\n", got, want);
    return 1;
  }
  return finish();
}
