// Reductions inside reductions, in kernels of every execution mode.
// FUSED: 5
#include "../smoke.h"
#include <initializer_list>

constexpr int rows = 37, columns = 150;
constexpr long all = long(rows) * columns * (long(rows) * columns - 1) / 2;

static long cell(int row, int column) { return long(row) * columns + column; }

static long row_sum(int row, int threads) {
  long sum = 0;
#pragma omp parallel for num_threads(threads) reduction(+ : sum)
  for (int column = 0; column < columns; ++column)
    sum += cell(row, column);
  return sum;
}

/// Called through a pointer, it keeps OpenMPOpt from seeing the parallel
/// region.
static long (*volatile opaque_row_sum)(int, int) = row_sum;
#pragma omp declare target to(opaque_row_sum)

static void rows_on_teams(int limit, int threads) {
  long inlined = 0, opaque = 0;
#pragma omp target teams distribute num_teams(5) thread_limit(limit)           \
    reduction(+ : inlined)
  for (int row = 0; row < rows; ++row)
    inlined += row_sum(row, threads);
  // NOT FUSED
#pragma omp target teams distribute num_teams(5) thread_limit(limit)           \
    reduction(+ : opaque)
  for (int row = 0; row < rows; ++row)
    opaque += opaque_row_sum(row, threads);
  CHECK_THAT(inlined == all && opaque == all, "%d of %d threads: %ld and %ld",
             threads, limit, inlined, opaque);
}

int main() {
  const int shapes[][2] = {{1, 1},   {7, 7},    {33, 33},  {64, 20},
                           {96, 64}, {128, 97}, {200, 999}};
  for (const auto &[limit, threads] : shapes)
    rows_on_teams(limit, threads);

  long nested = 0;
#pragma omp target teams distribute parallel for reduction(+ : nested)
  for (int row = 0; row < rows; ++row)
    nested += row_sum(row, 8);
  CHECK_EQUAL(nested, all);

  long sums[rows], largest = 0, vector = 0;
#pragma omp target teams distribute reduction(max : largest) map(from : sums)
  for (int row = 0; row < rows; ++row) {
    long sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (int column = 0; column < columns; ++column)
      sum += cell(row, column);
    sums[row] = sum;
    largest = sum > largest ? sum : largest;
  }
  for (int row = 0; row < rows; ++row)
    CHECK_EQUAL(sums[row], row_sum(row, 1));
  CHECK_EQUAL(largest, sums[rows - 1]);

#pragma omp target teams distribute parallel for reduction(+ : vector)
  for (int row = 0; row < rows; ++row)
#pragma omp simd reduction(+ : vector)
    for (int column = 0; column < columns; ++column)
      vector += cell(row, column);
  CHECK_EQUAL(vector, all);

  // Fewer threads in the region than in the kernel.
  for (int threads : {1, 5, 32, 70}) {
    long partial = 0;
#pragma omp target teams num_teams(3) thread_limit(128) reduction(+ : partial)
#pragma omp distribute parallel for num_threads(threads) reduction(+ : partial)
    for (int i = 0; i < rows * columns; ++i)
      partial += i;
    CHECK_EQUAL(partial, all);
  }
  return finish();
}
