// Launch clauses on rows are upper bounds, unless the program can tell. One
// team or one thread keeps its order, and a schedule is followed.
// FUSED: 7
#include "../smoke.h"

enum { Rows = 40, Length = 300, N = Rows * Length };
static int a[N], chain[N], got[Rows], want[Rows];

static void bounds(int teams, int threads) {
  OMP(target teams distribute num_teams(teams) thread_limit(threads))
  for (int row = 0; row < Rows; ++row) {
    int sum = 0;
    OMP(parallel for reduction(+ : sum) num_threads(threads) if (row % 3))
    for (int i = 0; i < Length; ++i)
      sum += a[row * Length + i];
    got[row] = sum + threads;
  }
  for (int row = 0; row < Rows; ++row)
    CHECK_EQUAL(got[row], want[row] + threads);
}

static void keeps_order(int one) {
  OMP(target teams distribute num_teams(one))
  for (int row = 0; row < Rows; ++row) {
    int sum = 0;
    OMP(parallel for reduction(+ : sum) num_threads(32))
    for (int i = 0; i < Length; ++i)
      sum += a[row * Length + i];
    got[row] = sum + (row ? got[row - 1] : 0);
  }
  for (int row = 0; row < Rows; ++row)
    CHECK_EQUAL(got[row] - (row ? got[row - 1] : 0), want[row]);

  OMP(target teams distribute)
  for (int row = 0; row < Rows; ++row) {
    OMP(parallel for num_threads(one))
    for (int i = row * Length; i < (row + 1) * Length; ++i)
      chain[i] = i % Length ? chain[i - 1] + 1 : 0;
  }
  for (int i = 0; i < N; ++i)
    CHECK_EQUAL(chain[i], i % Length);
}

static void follows_schedules() {
  OMP(target teams distribute)
  for (int row = 0; row < Rows; ++row) {
    OMP(parallel for schedule(static, 10) num_threads(4))
    for (int i = row * Length; i < (row + 1) * Length; ++i)
      chain[i] = i % 10 ? chain[i - 1] + 2 : 0;
  }
  for (int i = 0; i < N; ++i)
    CHECK_EQUAL(chain[i], i % 10 * 2);
}

static void counts() {
  // Each private copy adds one, so the sums count the teams and the threads.
  int teams = 0, fresh = 1;
  OMP(target teams distribute num_teams(3) firstprivate(fresh)
          reduction(+ : teams))
  for (int row = 0; row < Rows; ++row) {
    OMP(parallel for)
    for (int i = 0; i < 5; ++i)
      chain[row * 5 + i] = i;
    teams += fresh;
    fresh = 0;
  }
  CHECK(teams >= 1 && teams <= 3);

  OMP(target teams distribute)
  for (int row = 0; row < Rows; ++row) {
    int threads = 0, first = 1;
    OMP(parallel for num_threads(4) firstprivate(first) reduction(+ : threads))
    for (int i = 0; i < Length; ++i) {
      threads += first;
      first = 0;
    }
    got[row] = threads;
  }
  for (const int threads : got)
    CHECK(threads >= 1 && threads <= 4);
}

// Rows that run side by side in one team each need their own array.
static void shares_array() {
  OMP(target teams distribute thread_limit(100))
  for (int row = 0; row < Rows; ++row) {
    int staged[6];
    OMP(parallel for)
    for (int i = 0; i < 6; ++i)
      staged[i] = a[row * 6 + i];
    staged[0] += row;
    OMP(parallel for)
    for (int i = 0; i < 6; ++i)
      chain[row * 6 + i] = staged[5 - i];
  }
  for (int i = 0; i < Rows * 6; ++i)
    CHECK_EQUAL(chain[i], a[i / 6 * 6 + 5 - i % 6] + (i % 6 == 5 ? i / 6 : 0));
}

int main() {
  for (int i = 0; i < N; ++i)
    want[i / Length] += a[i] = i * 7919 % 101;
  bounds(Rows, 128);
  bounds(3, 33);
  bounds(1, 1);
  keeps_order(1);
  follows_schedules();
  counts();
  shares_array();
  return finish();
}
