// Matrices whose rows have a length that is known only at run time.
// FUSED: 4
#include "../smoke.h"

static double row_sum(int columns, double a[][columns], int row) {
  double sum = 0;
#pragma omp parallel for reduction(+ : sum)
  for (int j = 0; j < columns; ++j)
    sum += a[row][j];
  return sum;
}

static void sums(int rows, int columns, double a[rows][columns]) {
  const int count = rows * columns;
  const double want = (count - 1.0) * count / 2;
  double flat = 0, nested = 0, called = 0, copied = 0;
#pragma omp target data map(to : a[ : rows][ : columns])
  {
#pragma omp target teams distribute parallel for collapse(2) reduction(+ : flat)
    for (int i = 0; i < rows; ++i)
      for (int j = 0; j < columns; ++j)
        flat += a[i][j];

#pragma omp target teams distribute reduction(+ : nested)
    for (int i = 0; i < rows; ++i)
#pragma omp parallel for reduction(+ : nested)
      for (int j = 0; j < columns; ++j)
        nested += a[i][j];

#pragma omp target teams distribute reduction(+ : called)
    for (int i = 0; i < rows; ++i)
      called += row_sum(columns, a, i);

#pragma omp target teams reduction(+ : copied)
    {
      const int last = rows - 1;
#pragma omp distribute parallel for firstprivate(a) reduction(+ : copied)
      for (int i = 0; i <= last; ++i)
        for (int j = 0; j < columns; ++j)
          copied += a[i][j];
    }
  }
  CHECK(flat == want && nested == want);
  CHECK(called == want);
  CHECK(copied == want);
}

int main(void) {
  enum { ROWS = 9, COLUMNS = 70 };
  double a[ROWS][COLUMNS];
  for (int k = 0; k < ROWS * COLUMNS; ++k)
    a[k / COLUMNS][k % COLUMNS] = k;
  sums(ROWS, COLUMNS, a);
  return finish();
}
