// Deferred reductions overlap, and a dependent one builds on an earlier result.
// FUSED: 3
#include "../smoke.h"
#include <stdio.h>

int main(void) {
  const int n = 12000;
  long chain = 1, want_chain = 1;
  unsigned bits = 0, want_bits = 0;
#pragma omp target teams distribute parallel for nowait depend(out : chain)    \
    reduction(+ : chain)
  for (int i = 0; i < n; ++i)
    chain += i % 17;
#pragma omp target teams distribute parallel for nowait reduction(^ : bits)
  for (int i = 0; i < n; ++i)
    bits ^= i * 2654435761u;
#pragma omp target teams distribute parallel for nowait depend(inout : chain)  \
    reduction(+ : chain)
  for (int i = 0; i < n; ++i)
    chain += 1000 * (i % 3);
#pragma omp taskwait
  for (int i = 0; i < n; ++i) {
    want_chain += i % 17 + 1000 * (i % 3);
    want_bits ^= i * 2654435761u;
  }
  if (chain != want_chain || bits != want_bits) {
    printf("got %ld %u expected %ld %u\n", chain, bits, want_chain, want_bits);
    return 1;
  }
  return finish();
}
