// A few long rows are split among teams, unless the program could tell.
// FUSED: 7
#include "../smoke.h"

enum { Rows = 3, Length = 20001, N = Rows * Length };
static int a[N], b[N], got[Rows], want[Rows];

static void sums(int length) {
  // The code after the loop runs once for each row, with the whole sum.
  long total = 0;
  int calls = 0;
  for (int &each : got)
    each = 1;
  OMP(target teams distribute reduction(+ : total) map(calls))
  for (int row = 0; row < Rows; ++row) {
    int sum = got[row];
    OMP(parallel for reduction(+ : sum))
    for (int i = 0; i < length; ++i)
      sum += a[row * Length + i];
    got[row] += sum;
    total += sum;
    OMP(atomic)
    ++calls;
  }
  CHECK_EQUAL(calls, Rows);
  CHECK_EQUAL(total, Rows + (length ? want[0] + want[1] + want[2] : 0));
  for (int row = 0; row < Rows; ++row)
    CHECK_EQUAL(got[row], 2 + (length ? want[row] : 0));
}

static void writes() {
  // The code after the loop sees what every part of the row wrote.
  OMP(target teams distribute)
  for (int row = 0; row < Rows; ++row) {
    int *line = &b[row * Length];
    OMP(parallel for)
    for (int i = 0; i < Length; ++i)
      line[i] = i + row;
    got[row] = line[0] + line[Length / 2] + line[Length - 1];
  }
  for (int row = 0; row < Rows; ++row)
    CHECK_EQUAL(got[row], 3 * row + Length / 2 + Length - 1);

  // A team that starts late would read a first element that has changed.
  OMP(target teams distribute)
  for (int row = 0; row < Rows; ++row) {
    int *line = &b[row * Length];
    const int first = line[0];
    OMP(parallel for)
    for (int i = 0; i < Length; ++i)
      line[i] -= first;
  }
  for (int row = 0; row < Rows; ++row)
    CHECK_EQUAL(b[row * Length + Length - 1], Length - 1);
}

static void check_chains(int step) {
  for (int row = 0; row < Rows; ++row)
    CHECK_EQUAL(b[row * Length + Length - 1], step * (Length - 1));
}

static void keeps_order(int one) {
  OMP(target teams distribute)
  for (int row = 0; row < Rows; ++row) {
    int *line = &b[row * Length];
    OMP(parallel for num_threads(one))
    for (int i = 1; i < Length; ++i)
      line[i] = line[i - 1] + 2;
  }
  check_chains(2);

  OMP(target teams distribute thread_limit(one))
  for (int row = 0; row < Rows; ++row) {
    int *line = &b[row * Length];
    OMP(parallel for)
    for (int i = 1; i < Length; ++i)
      line[i] = line[i - 1] + 3;
  }
  check_chains(3);
}

// Only the launch shows that this serial loop reads what it wrote.
static void overlaps(int *out, const int *in) {
  OMP(target data map(b))
  OMP(target teams distribute parallel for)
  for (int row = 0; row < Rows; ++row)
    for (int i = 0; i < Length - 1; ++i)
      out[row * Length + i] = in[row * Length + i] + 4;
  check_chains(4);
}

static void keeps_last() {
  OMP(target teams distribute)
  for (int row = 0; row < Rows; ++row) {
    int last = 0;
    OMP(parallel for lastprivate(last))
    for (int i = 0; i < Length; ++i)
      last = i + row;
    got[row] = last;
  }
  for (int row = 0; row < Rows; ++row)
    CHECK_EQUAL(got[row], Length - 1 + row);
}

int main() {
  for (int i = 0; i < N; ++i)
    want[i / Length] += a[i] = i * 7919 % 101;
  sums(Length);
  sums(0);
  writes();
  keeps_order(1);
  overlaps(b + 1, b);
  keeps_last();
  return finish();
}
