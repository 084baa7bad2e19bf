// A program that numbers its own teams and threads keeps them, with the
// barriers and shared variables that it needs.
// FUSED: 6
#include "../smoke.h"

enum { N = 20001, Short = 1000 };
static int a[N], b[Short], all, few;

static int first_index() {
  return omp_get_team_num() * omp_get_num_threads() + omp_get_thread_num();
}
static int stride() { return omp_get_num_teams() * omp_get_num_threads(); }

static void strides() {
  int sum = 0;
  OMP(target teams num_teams(3) thread_limit(100) reduction(+ : sum))
  OMP(parallel reduction(+ : sum))
  for (int i = first_index(), step = stride(); i < N; i += step)
    sum += a[i];
  CHECK_EQUAL(sum, all);

  OMP(target teams num_teams(3) thread_limit(64) map(sum)) {
    int parts[64];
    OMP(parallel num_threads(64)) {
      const int me = omp_get_thread_num();
      int mine = 0;
      for (int i = first_index(); i < N; i += stride())
        mine += a[i];
      parts[me] = mine;
      for (int half = 32; half != 0; half /= 2) {
        OMP(barrier)
        if (me < half && me + half < omp_get_num_threads())
          parts[me] += parts[me + half];
      }
      if (me == 0) {
        OMP(atomic)
        sum += parts[0];
      }
    }
  }
  CHECK_EQUAL(sum, 2 * all);
}

static void picks_threads(int threads) {
  int seen[5] = {};
  OMP(target) {
    int count = 0;
    seen[0] = omp_get_num_threads() + omp_get_thread_num();
    OMP(parallel num_threads(threads)) {
      OMP(atomic)
      ++count;
      OMP(masked filter(7))
      seen[1] = omp_get_thread_num();
      OMP(single)
      ++seen[2];
      OMP(master)
      seen[3] = count - omp_get_num_threads();
    }
    seen[4] = count;
  }
  CHECK(seen[0] == 1 && seen[2] == 1 && seen[3] == 0);
  CHECK(seen[4] >= 1 && seen[4] <= threads);
  CHECK_EQUAL(seen[1], seen[4] > 7 ? 7 : 0);
}

static void repeats_team_code() {
  // Every thread must leave the loop in the same round.
  int rounds = 0;
  for (int i = 0; i < Short; ++i)
    b[i] = i;
  OMP(target map(rounds))
  for (int changed = 1; changed; ++rounds) {
    changed = 0;
    OMP(parallel for)
    for (int i = 0; i < Short; ++i)
      if (b[i] > 0) {
        b[i] /= 2;
        OMP(atomic write)
        changed = 1;
      }
  }
  CHECK_EQUAL(rounds, 11);

  // Each step reads what another thread wrote in the step before.
  int sum = 0;
  OMP(target map(sum, rounds)) {
    const int before = rounds++;
    OMP(parallel for)
    for (int i = 0; i < Short; ++i)
      b[i] = a[i] + rounds - before;
    OMP(parallel for reduction(+ : sum))
    for (int i = 0; i < Short; ++i)
      sum += b[Short - 1 - i];
    b[0] = -1;
  }
  CHECK(sum == few + Short && rounds == 12 && b[0] == -1);
}

// The loads of a serial loop may run early, but not past its end, and not
// before the load that gives their address.
static void chases() {
  unsigned got[32];
  const auto walk = [](const int *next, int start, int step) {
    unsigned hash = 0;
    for (int i = start, place = 0; i <= N - 102; i += step) {
      place = next[i + place];
      hash = hash * 3 + place + next[i + 101];
    }
    return hash;
  };
  OMP(target parallel num_threads(32))
  for (int k = omp_get_thread_num(); k < 32; k += omp_get_num_threads())
    got[k] = walk(a, k, 40 + k);
  for (int k = 0; k < 32; ++k)
    CHECK_EQUAL(got[k], walk(a, k, 40 + k));
}

int main() {
  for (int i = 0; i < N; ++i) {
    all += a[i] = i * 7919 % 101;
    few += i < Short ? a[i] : 0;
  }
  strides();
  picks_threads(33);
  picks_threads(1);
  repeats_team_code();
  chases();
  return finish();
}
