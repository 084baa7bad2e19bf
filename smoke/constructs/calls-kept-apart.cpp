// What the optimiser may conclude about a function that it does not inline.
// FUSED: 4
#include "../smoke.h"
#include <stdint.h>

struct Row {
  int cells[64];
};

[[gnu::noinline]] static int pick(const Row &row, int at) {
  return row.cells[at] + row.cells[at / 2];
}

static void copy(Row &to, const Row &from) { to = from; }

/// Each chunk of a team is a call of its parallel region, and what one call
/// stores is not the next call's value.
static void values_of_two_calls(int one) {
  float lowest[40], *section = lowest, x[400];
  for (float &low : lowest)
    low = 900;
  for (int i = 0; i < 400; ++i)
    x[i] = float(i);
#pragma omp target teams distribute parallel for reduction(                    \
        min : section[0 : 40]) num_teams(3) thread_limit(1) num_threads(1)     \
    dist_schedule(static, 76 * one) schedule(static, one)
  for (int i = 0; i < 400; ++i) {
    const float value = x[i] + float(omp_get_thread_num());
    if (value <= section[i % 40])
      section[i % 40] = value;
  }
  CHECK_EQUAL(lowest[3], 3.F);
}

/// A function that is only ever given local copies may get their originals,
/// once the optimiser has removed the copying.
static void copies_by_reference() {
  constexpr int n = 50;
  Row rows[n];
  for (int i = 0; i < n; ++i)
    for (int &cell : rows[i].cells)
      cell = i;
  int sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum)
  for (int i = 0; i < n; ++i) {
    Row local;
    copy(local, rows[i]);
    sum += pick(local, i) + (omp_get_thread_num() < 0);
  }
  CHECK_EQUAL(sum, n * (n - 1));

  // The combiner of so large a record is such a function.
  uint16_t seen[1500] = {};
#pragma omp target teams distribute parallel for reduction(|| : seen)          \
    num_teams(16) thread_limit(7)
  for (int i = 0; i < 200; ++i)
    if (omp_get_thread_num() >= 0)
      seen[7 * i] = 1;
  CHECK(seen[1393] == 1 && seen[1394] == 0);
}

[[gnu::noinline]] static int kind_of(const int *p) {
  return !p ? 1 : uintptr_t(p) == UINTPTR_MAX ? 2 : 3;
}

/// A pointer to the stack stays generic where a constant may take its place.
static void constant_addresses(int one) {
  int kinds[12];
#pragma omp target parallel for map(from : kinds)
  for (int i = 0; i < 12; ++i) {
    int table[4];
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    int *none = nullptr, *marked = reinterpret_cast<int *>(UINTPTR_MAX);
    for (int at = 0; at < 4 * one; ++at) {
      table[at] = 10 * at;
      if (at == i)
        none = marked = table + at * one;
    }
    kinds[i] = kind_of(none) * kind_of(marked) + (uintptr_t(table) <= 99);
    if (i < 4 * one)
      kinds[i] += *none + *marked;
  }
  for (int i = 0; i < 12; ++i)
    CHECK_EQUAL(kinds[i], i < 4 ? 9 + 20 * i : 2);
}

/// With debug information, a region's variables are parameters of a function.
static void two_names(int &first, int &second) {
  int seen = 0;
#pragma omp target data map(first)
#pragma omp target map(first, second, seen)
  {
    first = 1;
    second = 2;
    seen = first;
  }
  CHECK_EQUAL(seen, 2);
}

int main(int count, char **) {
  constant_addresses(count);
  int one_object = 0;
  two_names(one_object, one_object);
  values_of_two_calls(count);
  copies_by_reference();
  return finish();
}
