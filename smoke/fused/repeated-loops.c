// One distribute loop that its teams run many times.
// FUSED: 4
#include "../smoke.h"

enum { rows = 1000 };

/// Rows of each length would get another number of lanes.
static void rows_that_shrink(void) {
  long sum = 0;
#pragma omp target teams reduction(+ : sum)
  for (int length = 64; length >= 2; length /= 2) {
#pragma omp distribute
    for (int i = 0; i < rows; ++i)
#pragma omp parallel for reduction(+ : sum)
      for (int j = 0; j < length; ++j)
        sum += 1;
  }
  CHECK_EQUAL(sum, 126 * rows);
}

/// A team reads the lengths that it wrote in the pass before.
static void rows_that_grow(void) {
  int lengths[100];
  long sum = 0;
  for (int i = 0; i < 100; ++i)
    lengths[i] = 2;
#pragma omp target teams reduction(+ : sum)
  for (int pass = 0; pass < 5; ++pass) {
#pragma omp distribute dist_schedule(static)
    for (int i = 0; i < 100; ++i) {
      const int length = lengths[i];
#pragma omp parallel for reduction(+ : sum)
      for (int j = 0; j < length; ++j)
        sum += 1;
      lengths[i] = 2 * length;
    }
  }
  CHECK_EQUAL(sum, 6200);
}

/// An iteration stays with its team however long the loop is.
static void loop_that_shrinks(int n) {
  unsigned got[5000] = {0};
#pragma omp target teams
  for (int pass = 0; pass < 8; ++pass) {
#pragma omp distribute dist_schedule(static, 1)
    for (int i = 0; i < n - pass; ++i)
      got[i] = got[i] * 3 + pass;
  }
  int wrong = 0;
  for (int i = 0; i < n; ++i) {
    unsigned want = 0;
    for (int pass = 0; pass < 8 && i < n - pass; ++pass)
      want = want * 3 + pass;
    wrong += got[i] != want;
  }
  CHECK_EQUAL(wrong, 0);
}

/// However much code follows it, a store before the loop is no result.
static void store_before_the_loop(void) {
  int scale = 1, total = 0;
  int a[100] = {0}, b[100] = {0}, c[100] = {0}, d[100] = {0}, e[100] = {0},
      f[100] = {0};
#pragma omp target teams num_teams(1) map(scale)                               \
    reduction(+ : total, a, b, c, d, e, f)
  {
    scale = 5;
    const int seen = scale;
#pragma omp distribute parallel for reduction(+ : total, a, b, c, d, e, f)
    for (int i = 0; i < 100; ++i) {
      total += seen;
      ++a[i], ++b[i], ++c[i], ++d[i], ++e[i], ++f[i];
    }
  }
  CHECK_EQUAL(total, 500);
}

int main(void) {
  rows_that_shrink();
  rows_that_grow();
  loop_that_shrinks(5000);
  store_before_the_loop();
  return finish();
}
