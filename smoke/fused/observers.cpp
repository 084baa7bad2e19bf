// Programs that can see more than their results: addresses, the signs of zeros
// and of indices, partial sums, and each other's progress.
// FUSED: 12
#include "../serial.hpp"
#include <math.h>

constexpr int n = 2000;

static void addresses(const double *scale) {
  double sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum)            \
    map(to : scale[0 : 1])
  for (int i = 0; i < n; ++i)
    sum += scale ? *scale : 1.0;
  CHECK_EQUAL(sum, n * *scale);

  struct {
    int value, spare;
  } left = {1, 0}, right = {2, 0};
  int distinct = 0;
#pragma omp target teams distribute parallel for reduction(+ : distinct)
  for (int i = 0; i < n; ++i) {
    const char *first = reinterpret_cast<const char *>(&left) + i % 4;
    distinct += first != reinterpret_cast<const char *>(&right) + i % 4
                    ? left.value + right.value
                    : 0;
  }
  CHECK_EQUAL(distinct, 3 * n);
}

#pragma omp declare reduction(peak:float : omp_out = fmaxf(omp_in, omp_out))   \
    initializer(omp_priv = 0.F)
#pragma omp declare reduction(dip:double : omp_out = fmin(omp_in, omp_out))    \
    initializer(omp_priv = -0.)

static void zeros_in_bins() {
  float x[n], highest[100] = {};
  double lowest[100] = {};
  for (int i = 0; i < n; ++i)
    x[i] = i < 100 ? -0.F : float(i);
  SAME_AS_SERIAL((highest, lowest),
                 (target teams distribute parallel for
                  reduction(peak : highest) reduction(dip : lowest)),
                 for (int i = 0; i < n; ++i) {
    const float up = x[i];
    const double down = -x[i];
    if (up >= highest[i % 100])
      highest[i % 100] = up;
    if (down <= lowest[i % 100])
      lowest[i % 100] = down;
                 });
}

/// An unsigned index past 2^31 is a negative `int`.
static void signed_division(int divisor) {
  const unsigned count = at_full_speed() ? 3000000000U : n;
  long negative = 0;
#pragma omp target teams distribute parallel for reduction(+ : negative)
  for (unsigned i = 0; i < count; ++i)
    negative += int(i) / divisor < 0;
  CHECK_EQUAL(negative, count == n ? 0 : count - (1L << 31));
}

static void regions_without_a_loop(int zero) {
  int seen[n] = {}, missed = 0;
#pragma omp target teams distribute
  for (int i = 0; i < n; ++i)
#pragma omp parallel
#pragma omp atomic write
    seen[i] = 1;

  // The optimiser removes this inner loop.
#pragma omp target teams distribute reduction(+ : missed)
  for (int i = 0; i < n; ++i) {
    const int length = zero & 0;
#pragma omp parallel for
    for (int j = 0; j < length; ++j)
      seen[j] = 0;
    missed += seen[i] * (i + 1);
  }
  CHECK_EQUAL(missed, n * (n + 1) / 2);
}

/// After a row's serial loop, the item holds all that the row found.
static void item_read_after_a_row() {
  constexpr int rows = 20, width = n / rows;
  int hits[n] = {}, flagged[rows] = {}, any = 0;
  for (int row = 0; row < rows; ++row)
    hits[row * width + 37] = 1;
  SAME_AS_SERIAL((flagged, any),
                 (target teams distribute parallel for reduction(| : any)),
                 for (int row = 0; row < rows; ++row) {
    for (int j = 0; j < width; ++j)
      any |= hits[row * width + j];
    flagged[row] = any;
                 });
}

static void bytes_from_alloca() {
  int kept = 0;
#pragma omp target teams distribute parallel for reduction(+ : kept)
  for (int i = 0; i < 100; ++i) {
    char *bytes[3];
    for (int k = 0; k < 3; ++k)
      *(bytes[k] = static_cast<char *>(__builtin_alloca(1))) = char(k);
    kept += *bytes[0] == 0;
  }
  CHECK_EQUAL(kept, 100);
}

static void take(int &lock) {
  int was = 1;
  while (was) {
#pragma omp atomic capture seq_cst
    {
      was = lock;
      lock = 1;
    }
  }
}
static void take_or_give_up(int &lock) {
  for (int tries = 0; tries < 1000000; ++tries)
    if (!__atomic_exchange_n(&lock, 1, __ATOMIC_ACQUIRE))
      return;
  __builtin_trap();
}
[[gnu::noinline]] static void take_apart(int &lock) { take(lock); }

template <void (*acquire)(int &)> static void lock_between_teams() {
  int lock = 0, total = 0;
#pragma omp target teams distribute map(lock, total)
  for (int i = 0; i < 100; ++i) {
    acquire(lock);
    total += 1;
#pragma omp atomic write seq_cst
    lock = 0;
  }
  CHECK_EQUAL(total, 100);
}

/// Each row waits for the one before.
static void rows_in_a_queue() {
  int turn = 0;
#pragma omp target teams distribute map(turn)
  for (int row = 0; row < 40; ++row)
#pragma omp parallel for
    for (int j = 0; j < 1; ++j) {
      while (__atomic_load_n(&turn, __ATOMIC_ACQUIRE) != row)
        continue;
      __atomic_store_n(&turn, row + 1, __ATOMIC_RELEASE);
    }
  CHECK_EQUAL(turn, 40);
}

int main(int count, char **) {
  const double three = 3;
  addresses(&three);
  zeros_in_bins();
  signed_division(999 + count);
  regions_without_a_loop(count - 1);
  item_read_after_a_row();
  lock_between_teams<take>();
  lock_between_teams<take_apart>();
  lock_between_teams<take_or_give_up>();
  bytes_from_alloca();
  rows_in_a_queue();
  return finish();
}
