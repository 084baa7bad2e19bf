// A loop without teams uses the whole device where the program cannot tell.
// FUSED: 11
#include "../smoke.h"

enum { N = 50001, Bins = 64 };
static int a[N], chain[N], all, bins[Bins];

static void sums() {
  int sum = 0;
  OMP(target parallel for reduction(+ : sum))
  for (int i = 0; i < N; ++i)
    sum += a[i];
  CHECK_EQUAL(sum, all);

  // A team that starts late must not clear the sum again.
  OMP(target data map(sum))
  OMP(target map(sum)) {
    sum = 0;
    OMP(parallel for reduction(+ : sum))
    for (int i = 0; i < N; ++i)
      sum += a[i];
    sum /= 3;
  }
  CHECK_EQUAL(sum, all / 3);

  // The code after the loop runs once, and sees all that the loop wrote.
  int count = 0;
  OMP(target map(sum, count)) {
    int local = 7;
    OMP(parallel for reduction(+ : local))
    for (int i = 0; i < N; ++i) {
      local += a[i];
      chain[i] = i;
      OMP(atomic)
      count += 2;
    }
    sum += local + count + chain[N / 2] + chain[N - 1];
  }
  CHECK_EQUAL(sum, all / 3 + 7 + all + 2 * N + N / 2 + N - 1);
}

static void histogram() {
  int got[Bins];
  OMP(target) {
    int local[Bins] = {};
    OMP(parallel for reduction(+ : local))
    for (int i = 0; i < N; ++i)
      ++local[a[i] % Bins];
    for (int bin = 0; bin < Bins; ++bin)
      got[bin] = local[bin];
  }
  for (int bin = 0; bin < Bins; ++bin)
    CHECK_EQUAL(got[bin], bins[bin]);
}

// No thread may read the length after the code below the loop has changed it.
static void changes_length(int length, int want) {
  int sum = 0;
  OMP(target map(sum, length)) {
    const int before = length;
    OMP(parallel for reduction(+ : sum))
    for (int i = 0; i < before; ++i)
      sum += a[i];
    length = N - before;
  }
  CHECK_EQUAL(sum, want);
}

// The same holds for a flag that lets the region skip its loop.
static void changes_flag() {
  int sum = 0, skip = 1;
  OMP(target map(sum, skip)) {
    OMP(parallel)
    if (!skip) {
      OMP(for reduction(+ : sum))
      for (int i = 0; i < N; ++i)
        sum += a[i];
    }
    skip = 0;
  }
  CHECK(sum == 0 && skip == 0);
}

static void changes_input() {
  chain[0] = 5;
  OMP(target) {
    const int first = chain[0];
    OMP(parallel for)
    for (int i = 0; i < N; ++i)
      chain[i] = first + 1;
  }
  CHECK_EQUAL(chain[N - 1], 6);
}

static void sees_threads(int one) {
  chain[0] = 0;
  OMP(target parallel for num_threads(one))
  for (int i = 1; i < N; ++i)
    chain[i] = chain[i - 1] + 1;
  CHECK_EQUAL(chain[N - 1], N - 1);

  OMP(target parallel for num_threads(4) schedule(static, 1))
  for (int i = 4; i < N; ++i)
    chain[i] = chain[i - 4] + 1;
  CHECK_EQUAL(chain[N - 1], N / 4);

  // Each private copy adds one, so the sum counts the threads.
  int threads = 0, fresh = 1;
  OMP(target parallel for num_threads(4) firstprivate(fresh)
          reduction(+ : threads))
  for (int i = 0; i < N; ++i) {
    threads += fresh;
    fresh = 0;
  }
  CHECK(threads >= 1 && threads <= 4);

  int last = 0, teams = 0;
  OMP(target parallel for lastprivate(last) map(last) reduction(max : teams))
  for (int i = 0; i < N; ++i) {
    last = i;
    teams = omp_get_num_teams();
  }
  CHECK(last == N - 1 && teams == 1);
}

int main() {
  for (int i = 0; i < N; ++i) {
    all += a[i] = i * 7919 % 101;
    ++bins[a[i] % Bins];
  }
  sums();
  histogram();
  changes_length(N, all);
  changes_length(0, 0);
  changes_flag();
  changes_input();
  sees_threads(1);
  return finish();
}
