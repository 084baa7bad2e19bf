// Relaxed atomic updates of one address become a reduction, unless the program
// could see the difference.
// FUSED: 9
#include "../smoke.h"

enum { N = 6000, Rows = 30, Length = N / Rows };
static int a[N], seen[N], all;

static void totals(int *missing) {
  int sum = 5, top = -1, bits = 0;
  double down = 0;
  OMP(target teams distribute parallel for map(sum, top, bits, down))
  for (int i = 0; i < N; ++i) {
    const int value = a[i];
    OMP(atomic)
    sum += value;
    OMP(atomic)
    down -= (double)value;
    OMP(atomic)
    bits |= value;
    OMP(atomic compare)
    if (top < value) {
      top = value;
    }
  }
  CHECK(sum == all + 5 && down == -all && bits == 127 && top == 100);

  // An update that never runs needs no valid address.
  OMP(target teams distribute parallel for is_device_ptr(missing))
  for (int i = 0; i < N; ++i)
    if (a[i] < 0) {
      OMP(atomic)
      ++*missing;
    }

  // The team's own code counts once, though all its threads repeat it.
  sum = 0;
  OMP(target teams distribute map(sum))
  for (int row = 0; row < Rows; ++row) {
    OMP(atomic)
    ++sum;
    OMP(parallel for)
    for (int i = 0; i < Length; ++i) {
      OMP(atomic)
      sum += a[row * Length + i];
    }
  }
  CHECK_EQUAL(sum, all + Rows);
}

static void reads_total() {
  int count = 0;
  OMP(target teams distribute parallel for map(count))
  for (int i = 0; i < N; ++i) {
    int ticket;
    OMP(atomic capture)
    ticket = count++;
    seen[ticket] = 1;
  }
  for (const int taken : seen)
    CHECK(taken);

  count = 0;
  OMP(target parallel map(count))
  for (int round = 0; round < 3; ++round) {
    OMP(single)
    seen[round] = count;
    OMP(for)
    for (int i = 0; i < N; ++i) {
      OMP(atomic)
      count += a[i];
    }
  }
  CHECK(seen[0] == 0 && seen[1] == all && seen[2] == 2 * all);

  // A thread sees its own updates, so each passes the cap at most once.
  count = 0;
  OMP(target teams distribute parallel for num_teams(2) thread_limit(2)
          map(count))
  for (int i = 0; i < N; ++i) {
    int now;
    OMP(atomic read)
    now = count;
    if (now < 100) {
      OMP(atomic)
      ++count;
    }
  }
  CHECK(count >= 100 && count < 104);
}

static void keeps_order(int one) {
  int count = 0;
  OMP(target parallel for num_threads(one) map(count))
  for (int i = 0; i < N; ++i) {
    seen[i] = count;
    OMP(atomic)
    ++count;
  }
  CHECK_EQUAL(seen[N - 1], N - 1);

  // Each addition is lost to rounding, in whatever order they run.
  float large = 1e8F;
  OMP(target teams distribute parallel for num_teams(one) thread_limit(one)
          map(large))
  for (int i = 0; i < N; ++i) {
    OMP(atomic)
    large += 1;
  }
  CHECK_EQUAL(large, 1e8F);
}

// The two operators do not commute, and both pointers may name one variable.
static void overlaps(int *first, int *second) {
  OMP(target teams distribute parallel for map(first[0 : 1]))
  for (int i = 0; i < N; ++i)
    if (i == 77) {
      OMP(atomic)
      *first += 5;
      OMP(atomic)
      *second &= 6;
      OMP(atomic)
      *first += 8;
    }
  CHECK_EQUAL(*first, 12);
}

int main() {
  for (int i = 0; i < N; ++i)
    all += a[i] = i * 7919 % 101;
  totals(nullptr);
  reads_total();
  keeps_order(1);
  int both = 0;
  overlaps(&both, &both);
  return finish();
}
