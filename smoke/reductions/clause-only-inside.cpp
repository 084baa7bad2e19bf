// A reduction inside `teams` gives the whole result, though `teams` lacks the
// clause.
// FUSED: 8

#include "../smoke.h"

constexpr int n = 2000;
double global;
int resident;
#pragma omp declare target(resident)

struct Pair {
  int low, high;
};
#pragma omp declare reduction(                                                 \
        widen:Pair : omp_out = {omp_in.low < omp_out.low ? omp_in.low          \
                                                         : omp_out.low,        \
                                    omp_in.high + omp_out.high})               \
    initializer(omp_priv = {9999, 0})

static void one_loop(long *counts) {
  long sum = 5, array[2] = {};
  Pair pair = {n, 0};
#pragma omp target teams map(sum, counts[ : 3]) num_teams(8)
#pragma omp distribute parallel for reduction(+ : sum, array, counts[1 : 2])   \
    reduction(widen : pair)
  for (int i = 0; i < n; ++i) {
    ++sum, ++array[i % 2], ++counts[1 + i % 2];
    pair = {i < pair.low ? i : pair.low, pair.high + 1};
  }
  CHECK_EQUAL(sum, 5 + n);
  CHECK(array[1] == n / 2 && counts[2] == n / 2);
  CHECK(pair.low == 0 && pair.high == n);

  int slot = 0;
#pragma omp target map(counts[ : 3])
#pragma omp teams num_teams(8)
#pragma omp distribute simd reduction(+ : counts[slot])
  for (int i = 0; i < n; ++i)
    ++counts[slot];
  CHECK_EQUAL(counts[0], n);
}

static void rows() {
  const double weights[2] = {1, 2};
#pragma omp target teams distribute map(global) num_teams(8)
  for (int row = 0; row < 20; ++row) {
    const double weight = weights[row % 2];
#pragma omp parallel for reduction(+ : global, resident)
    for (int i = 0; i < 100; ++i)
      global += weight, ++resident;
  }
#pragma omp target update from(resident)
  CHECK_EQUAL(resident, 2000);
  CHECK_EQUAL(global, 3000);

  int threads = 0, teams = 0;
#pragma omp target teams map(threads, teams) num_teams(8) thread_limit(64)
#pragma omp parallel reduction(+ : threads) reduction(max : teams)
  threads += omp_get_thread_num() == 0, teams = omp_get_num_teams();
  CHECK_EQUAL(threads, teams);
}

struct Totals {
  long first = 0, second = 0;

  void add() {
#pragma omp target teams map(first, second) num_teams(8)
    {
#pragma omp distribute parallel for reduction(+ : first, second)
      for (int i = 0; i < n; ++i)
        ++first, ++second;
#pragma omp distribute parallel for reduction(+ : first)
      for (int i = 0; i < n; ++i)
        ++first;
    }
  }
};

/// These have no race, and would see a team's own copy.
static void observers() {
  long sum = 5, seen = 0, aliased = 0, *alias = &sum;
#pragma omp target teams map(sum, seen) num_teams(1)
  {
#pragma omp parallel for reduction(+ : sum)
    for (int i = 0; i < 100; ++i)
      ++sum;
    seen = sum;
  }
  CHECK_EQUAL(seen, 105);

#pragma omp target teams map(sum, aliased) num_teams(4)
  if (omp_get_team_num() == 0) {
#pragma omp parallel for reduction(+ : sum)
    for (int i = 0; i < 100; ++i)
      ++sum;
    aliased = *alias;
  }
  CHECK_EQUAL(aliased, 205);

  // Without a map, the region has a copy.
#pragma omp target teams num_teams(1)
#pragma omp distribute parallel for reduction(+ : sum)
  for (int i = 0; i < 100; ++i)
    ++sum;
  CHECK_EQUAL(sum, 205);
}

int main() {
  long counts[3] = {};
  one_loop(counts);
  rows();
  Totals totals;
  totals.add();
  CHECK(totals.first == 2 * n && totals.second == n);
  observers();
  return finish();
}
