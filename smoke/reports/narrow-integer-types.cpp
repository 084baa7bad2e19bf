// One- and two-byte items, mixed in one construct, keep their sign and
// wrap-around rules.
// FUSED: 1
#include "../smoke.h"
#include <cstdint>
#include <cstdio>

struct Result {
  int8_t low;
  uint8_t wrap;
  int16_t high;
  uint16_t bits;
  bool all;
};
#define STEP(i, j)                                                             \
  {                                                                            \
    int v = ((i) * 31 + (j) * 17) % 200;                                       \
    if (v - 120 < low)                                                         \
      low = int8_t(v - 120);                                                   \
    if (-300 - v > high)                                                       \
      high = int16_t(-300 - v);                                                \
    wrap += uint8_t(v);                                                        \
    bits ^= uint16_t(v * 311 + (i));                                           \
    all = all && v < 200;                                                      \
  }
#define START                                                                  \
  int8_t low = 100;                                                            \
  uint8_t wrap = 9;                                                            \
  int16_t high = -30000;                                                       \
  uint16_t bits = 1;                                                           \
  bool all = true

static Result offloaded() {
  START;
#pragma omp target teams distribute parallel for collapse(2)                   \
    reduction(min : low) reduction(+ : wrap) reduction(max : high)             \
    reduction(^ : bits) reduction(&& : all)
  for (int i = 0; i < 97; ++i)
    for (int j = 0; j < 53; ++j)
      STEP(i, j)
  return {low, wrap, high, bits, all};
}

int main() {
  Result g = offloaded();
  START;
  for (int i = 0; i < 97; ++i)
    for (int j = 0; j < 53; ++j)
      STEP(i, j)
  if (g.low != low || g.wrap != wrap || g.high != high || g.bits != bits ||
      g.all != all) {
    std::printf("got %d %d %d %d %d expected %d %d %d %d %d\n", g.low, g.wrap,
                g.high, g.bits, g.all, low, wrap, high, bits, all);
    return 1;
  }
  return finish();
}
