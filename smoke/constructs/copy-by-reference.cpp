// A function that is only ever given local copies may get their originals, once
// the optimiser has removed the copying.
// FUSED: 2
#include "../smoke.h"
#include <stdint.h>

struct Row {
  int cells[64];
};

[[gnu::noinline]] static int pick(const Row &row, int at) {
  return row.cells[at] + row.cells[at / 2];
}

static void copy(Row &to, const Row &from) { to = from; }

int main() {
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
  return finish();
}
