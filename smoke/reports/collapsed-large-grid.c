// A collapsed nest with more than 2^17 iterations counts every point exactly
// once.
// FUSED: 1
#include "../smoke.h"
#include <stdio.h>

int main(void) {
  volatile int rows_in = 419, cols_in = 401;
  int rows = rows_in, cols = cols_in;
  long points = 0, sum = 0, want_points = 0, want_sum = 0;
#pragma omp target teams distribute parallel for collapse(2)                   \
    reduction(+ : points, sum)
  for (int r = 1; r <= rows; ++r)
    for (int c = cols; c > 0; --c) {
      points += 1;
      sum += r * 3 + (c ^ r);
    }
  for (int r = 1; r <= rows; ++r)
    for (int c = cols; c > 0; --c) {
      want_points += 1;
      want_sum += r * 3 + (c ^ r);
    }
  if (points != want_points || sum != want_sum) {
    printf("got %ld %ld expected %ld %ld\n", points, sum, want_points,
           want_sum);
    return 1;
  }
  return finish();
}
