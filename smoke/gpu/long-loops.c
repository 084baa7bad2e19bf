// Trip counts at the limits of 32-bit indices, and beyond them.
// FUSED: 6
#include "../smoke.h"
#include <limits.h>

#define CHECK_COUNT(Index, trips, ...)                                              \
  do {                                                                              \
    volatile Index hidden = trips;                                                  \
    const Index n = hidden;                                                         \
    unsigned long count = 0, sum = 0;                                               \
    OMP(target teams distribute parallel for reduction(+ : count, sum) __VA_ARGS__) \
    for (Index i = 0; i < n; ++i) {                                                 \
      ++count;                                                                      \
      sum += i;                                                                     \
    }                                                                               \
    CHECK_EQUAL(count, (unsigned long)n);                                           \
    CHECK_EQUAL(sum, (unsigned long)((unsigned __int128)n * (n - 1) / 2));          \
  } while (0)

int main(void) {
  CHECK_COUNT(int, INT_MAX);
  CHECK_COUNT(int, INT_MAX - 3000,
              dist_schedule(static, 100000) schedule(static, 7));
  CHECK_COUNT(unsigned, UINT_MAX);
  CHECK_COUNT(long, (1L << 32) + 12345);
  CHECK_COUNT(unsigned long, (1UL << 33) + 1,
              dist_schedule(static) schedule(dynamic, 999));

  volatile int hidden = 70001;
  const int side = hidden;
  unsigned long points = 0, diagonal = 0;
#pragma omp target teams distribute parallel for collapse(2)                   \
    reduction(+ : points, diagonal)
  for (int i = 0; i < side; ++i)
    for (int j = 0; j < side; ++j) {
      ++points;
      diagonal += i == j;
    }
  CHECK_EQUAL(points, (unsigned long)side * side);
  CHECK_EQUAL(diagonal, (unsigned long)side);
  return finish();
}
