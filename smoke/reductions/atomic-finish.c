// Loops like those for which the H100's table has many teams merge with
// atomics. Each runs at several lengths, and so finds the totals as its last
// launch left them. test/host/tables.test checks that they take that route.
// FUSED: 5

#include "../smoke.h"

#define LOOP(...)                                                              \
  OMP(target teams distribute parallel for reduction(__VA_ARGS__))             \
  for (int i = 0; i < n; ++i)

static void reduce(const signed char *bytes, int n) {
  long sum = 7, want_sum = 7, lowest = 100, want_lowest = 100;
  int highest = -200, want_highest = -200, all = -1, want_all = -1;
  unsigned short odd = 5, want_odd = 5;
  for (int i = 0; i < n; ++i) {
    want_sum += bytes[i];
    want_lowest = bytes[i] < want_lowest ? bytes[i] : want_lowest;
    want_highest = bytes[i] > want_highest ? bytes[i] : want_highest;
    want_all &= bytes[i] | 0x70;
    want_odd ^= bytes[i];
  }
  LOOP(+ : sum) sum += bytes[i];
  LOOP(min : lowest) lowest = bytes[i] < lowest ? bytes[i] : lowest;
  LOOP(max : highest) highest = bytes[i] > highest ? bytes[i] : highest;
  LOOP(& : all) all &= bytes[i] | 0x70;
  LOOP(^ : odd) odd ^= bytes[i];
  CHECK_EQUAL(sum, want_sum);
  CHECK_EQUAL(lowest, want_lowest);
  CHECK_EQUAL(highest, want_highest);
  CHECK_EQUAL(all, want_all);
  CHECK_EQUAL(odd, want_odd);
}

int main(void) {
  const int longest = at_full_speed() ? 1 << 28 : 1 << 17;
  signed char *bytes = malloc(longest);
  // All are negative, and the extremes are in one team of the longest loop.
  for (int i = 0; i < longest; ++i)
    bytes[i] = (signed char)(-10 - (int)(i * 2654435761U >> 26));
  bytes[longest / 3 * 2] = -120;
  bytes[longest - 9] = -2;
#pragma omp target data map(to : bytes[0 : longest])
  for (int n = longest; n >= 1 << 16; n /= at_full_speed() ? 8 : 2)
    reduce(bytes, n - 3);
  free(bytes);
  return finish();
}
