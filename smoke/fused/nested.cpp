// A parallel or simd loop inside a combined loop becomes rows.
// FUSED: 5
#include "../smoke.h"

enum { Rows = 60, Length = 200, N = Rows * Length };
static int a[N], chain[N], got[Rows], want[Rows];

static void check_rows(int added) {
  for (int row = 0; row < Rows; ++row)
    CHECK_EQUAL(got[row], want[row] + added);
}

static void sums(long all) {
  OMP(target teams distribute parallel for collapse(2))
  for (int high = 0; high < Rows / 10; ++high)
    for (int low = 0; low < 10; ++low) {
      int sum = 1;
      OMP(parallel for reduction(+ : sum))
      for (int i = 0; i < Length; ++i)
        sum += a[(high * 10 + low) * Length + i];
      got[high * 10 + low] = sum;
    }
  check_rows(1);

  OMP(target teams distribute parallel for)
  for (int row = 0; row < Rows; ++row) {
    int sum = 2;
    OMP(simd reduction(+ : sum))
    for (int i = 0; i < Length; ++i)
      sum += a[row * Length + i];
    got[row] = sum;
  }
  check_rows(2);

  // The code around the inner loop counts once for each row.
  long total = 0;
  OMP(target teams distribute parallel for reduction(+ : total) thread_limit(7))
  for (int row = 0; row < Rows; ++row) {
    int first[5];
    ++total;
    OMP(parallel for)
    for (int i = 0; i < 5; ++i)
      first[i] = i - 2;
    OMP(parallel for reduction(+ : total))
    for (int i = 0; i < Length; ++i)
      total += a[row * Length + i] + first[i % 5];
  }
  CHECK_EQUAL(total, all + Rows);
}

static void keeps_order(int one) {
  OMP(target teams distribute parallel for num_teams(1) num_threads(one))
  for (int row = 0; row < Rows; ++row) {
    int sum = 0;
    OMP(parallel for reduction(+ : sum))
    for (int i = 0; i < Length; ++i)
      sum += a[row * Length + i];
    got[row] = sum + (row ? got[row - 1] : 0);
  }
  for (int row = 0; row < Rows; ++row)
    CHECK_EQUAL(got[row] - (row ? got[row - 1] : 0), want[row]);

  OMP(target teams distribute parallel for)
  for (int row = 0; row < Rows; ++row) {
    int *line = &chain[row * Length];
    OMP(simd safelen(4))
    for (int i = 4; i < Length; ++i)
      line[i] = line[i - 4] + 1;
  }
  for (int i = 0; i < N; ++i)
    CHECK_EQUAL(chain[i], i % Length / 4);
}

static void sees_threads() {
  // MAYBE FUSED
  OMP(target teams distribute parallel for)
  for (int row = 0; row < Rows; ++row) {
    got[row] = want[row];
    OMP(parallel num_threads(1))
    got[row] += omp_get_num_threads() + omp_get_thread_num();
  }
  check_rows(1);

  int last = 0;
  // MAYBE FUSED
  OMP(target teams distribute parallel for lastprivate(last) map(last))
  for (int row = 0; row < Rows; ++row) {
    int sum = 0;
    OMP(parallel for reduction(+ : sum))
    for (int i = 0; i < Length; ++i)
      sum += a[row * Length + i];
    last = sum;
  }
  CHECK_EQUAL(last, want[Rows - 1]);
}

int main() {
  long all = 0;
  for (int i = 0; i < N; ++i) {
    want[i / Length] += a[i] = i * 7919 % 101;
    all += a[i];
  }
  sums(all);
  keeps_order(1);
  sees_threads();
  return finish();
}
