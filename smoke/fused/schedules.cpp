// Iterations that rely on an explicit schedule, through memory, a private
// variable or a reduction item, run where and when the schedule says.
// FUSED: 16
#include "../smoke.h"
#include <initializer_list>

constexpr int n = 3000;

/// Checks and clears an array in which each element counts on from the one
/// `distance` before, and starts again every `period` elements.
static void check_chain(int (&a)[n], int distance, int period, int line) {
  int wrong = 0;
  for (int i = 0; i < n; ++i) {
    wrong += a[i] != i % period / distance + 1;
    a[i] = 0;
  }
  CHECK_THAT(!wrong, "the chain of line %d has %d wrong links", line, wrong);
}

#define CHAIN(distance, period, ...)                                           \
  do {                                                                         \
    OMP(target teams __VA_ARGS__)                                              \
    for (int i = 0; i < n; ++i)                                                \
      a[i] = i % (period) < (distance) ? 1 : a[i - (distance)] + 1;            \
    check_chain(a, distance, period, __LINE__);                                \
  } while (false)

static void through_memory(int chunk) {
  int a[n] = {};
  CHAIN(4, n, distribute parallel for num_teams(4) dist_schedule(static, 1));
  CHAIN(1, n / 3, distribute num_teams(3) dist_schedule(static));
  CHAIN(1, chunk, distribute dist_schedule(static, chunk));
  CHAIN(1, chunk, distribute parallel for schedule(dynamic, chunk)
 dist_schedule(static, 30 * chunk));
  CHAIN(1, n / 10, distribute parallel for num_teams(2) num_threads(5)
        dist_schedule(static) schedule(static));
  CHAIN(8, 200, distribute parallel for num_threads(8)
        dist_schedule(static, 200) schedule(static, 1));

  // Any thread may read what its team wrote in its chunk before.
#pragma omp target teams distribute parallel for num_teams(3) thread_limit(96) \
    dist_schedule(static, 100)
  for (int i = 0; i < n; ++i)
    a[i] = i < 300 ? 1 : a[i - 300 - i % 100 + (99 - i % 100)] + 1;
  check_chain(a, 300, n, __LINE__);
}

static void in_rows() {
  int a[n] = {};
#pragma omp target teams distribute num_teams(2) dist_schedule(static, 1)
  for (int row = 0; row < n / 10; ++row)
#pragma omp parallel for
    for (int j = 0; j < 10; ++j)
      a[row * 10 + j] = row < 2 ? 1 : a[(row - 2) * 10 + 9 - j] + 1;
  check_chain(a, 20, n, __LINE__);

#pragma omp target teams distribute thread_limit(4)
  for (int row = 0; row < n / 100; ++row)
#pragma omp parallel for schedule(static)
    for (int j = row * 100; j < row * 100 + 100; ++j)
      a[j] = j % 25 == 0 ? 1 : a[j - 1] + 1;
  check_chain(a, 1, 25, __LINE__);
}

/// One team runs the rows in order, and each says where the next one's length
/// is. A row that is measured early reads far past the lengths.
static void rows_of_one_team(int threads) {
  constexpr int rows = 64;
  long where[rows + 1], sum = 0;
  int lengths[4] = {3, 5, 7, 9};
  for (long &place : where)
    place = 1L << 40;
  where[0] = 0;
#pragma omp target teams distribute num_teams(1) thread_limit(threads)         \
    reduction(+ : sum)
  for (int i = 0; i < rows; ++i) {
    const int length = lengths[where[i]];
#pragma omp parallel for reduction(+ : sum)
    for (int j = 0; j < length; ++j)
      sum += 1;
    where[i + 1] = (where[i] + 1) % 4;
  }
  CHECK_EQUAL(sum, rows * 6);
}

static void through_variables() {
  long previous = -2, runs = 0;
#pragma omp target teams distribute num_teams(4) dist_schedule(static)         \
    firstprivate(previous) reduction(+ : runs)
  for (long i = 0; i < n; ++i) {
    runs += i != previous + 1;
    previous = i;
  }
  CHECK_EQUAL(runs, 4);

  // Each chunk of a team is a parallel region with private copies of its own.
  runs = 0;
#pragma omp target teams distribute parallel for num_teams(2) num_threads(4)   \
    dist_schedule(static, 100) schedule(static) firstprivate(previous)         \
    reduction(+ : runs)
  for (long i = 0; i < n; ++i) {
    runs += previous < 0;
    previous = i;
  }
  CHECK_EQUAL(runs, n / 25);
}

static void through_items(const int (&x)[n]) {
  // The sum of each block's maximum.
  int total = 0;
#pragma omp target teams distribute num_teams(3) dist_schedule(static)         \
    reduction(+ : total)
  for (int i = 0; i < n; ++i)
    total = x[i] > total ? x[i] : total;
  CHECK_EQUAL(total, x[n / 3 - 1] + x[2 * n / 3 - 1] + x[n - 1]);

  // The largest sum of a block.
  int largest = total = 0;
#pragma omp target teams num_teams(3) reduction(max : largest)
  {
    int part = 0;
#pragma omp distribute parallel for dist_schedule(static) reduction(+ : part)
    for (int i = 0; i < n; ++i)
      part += x[i] >= 2 * n / 3;
    largest = part;
  }
  CHECK_EQUAL(largest, n / 3);
}

/// The same iteration of two loops goes to the same team.
static void two_loops() {
  int a[n] = {}, wrong = 0;
#pragma omp target teams reduction(+ : wrong)
  {
#pragma omp distribute parallel for dist_schedule(static) num_threads(7)
    for (int i = 0; i < n; ++i)
      a[i] = i + 1;
#pragma omp distribute parallel for dist_schedule(static) reduction(+ : wrong)
    for (int i = 0; i < n; ++i)
      wrong += a[i] != i + 1;
  }
  CHECK_EQUAL(wrong, 0);
}

/// A lone thread stops reading at the first failure.
static void short_circuit() {
  long next[8] = {1, 2, 0};
  for (int i = 3; i < 8; ++i)
    next[i] = 1L << 40;
  int all = 1;
#pragma omp target teams distribute num_teams(1) reduction(&& : all)
  for (int i = 0; i < 8; ++i)
    all = all && next[next[i]] != 1;
  CHECK_EQUAL(all, 0);
}

int main() {
  int x[n];
  for (int i = 0; i < n; ++i)
    x[i] = i;
  for (const int chunk : {1, 7, 5000})
    through_memory(chunk);
  in_rows();
  rows_of_one_team(1);
  rows_of_one_team(128);
  through_variables();
  through_items(x);
  two_loops();
  short_circuit();
  return finish();
}
