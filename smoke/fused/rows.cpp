// A loop over rows whose inner loop is shared by a group of threads: because
// it is a parallel loop, or because its iterations are independent.
// FUSED: 6
#include "../serial.hpp"
#include <initializer_list>

constexpr int cells = 6000;

static void dense(const double (&x)[cells], int width) {
  const int rows = cells / 20 < cells / width ? cells / 20 : cells / width;
  double sums[cells / 20] = {}, norm = 1;
  long largest = 0;
  SAME_AS_SERIAL((sums, norm), (target teams distribute reduction(+ : norm)),
                 for (int row = 0; row < rows; ++row) {
                   double sum = row;
                   OMP(parallel for reduction(+ : sum))
                   for (int j = 0; j < width; ++j)
                     sum += x[row * width + j];
                   sums[row] += sum;
                   norm += sum * sum;
                 });
  SAME_AS_SERIAL((norm), (target teams distribute parallel for reduction(+ : norm)),
                 for (int row = 0; row < rows; ++row)
                   for (int j = 0; j < width; ++j)
                     norm += x[row * width + j] * j);
  SAME_AS_SERIAL((sums, largest),
                 (target teams distribute parallel for reduction(max : largest)),
                 for (int row = 0; row < rows; ++row) {
    long sum = 7;
    for (int j = 0; j < width; ++j)
      sum += long(x[row * width + j]);
    sums[row] += double(sum);
    largest = sum > largest ? sum : largest;
                 });
}

/// The order of these inner loops shows in their results.
static void in_order(const double (&x)[cells], int width) {
  constexpr int rows = 50;
  float sums[rows] = {};
  double horner[rows] = {};
  int negative = 0;
  SAME_AS_SERIAL((sums, horner, negative),
                 (target teams distribute parallel for reduction(+ : negative) thread_limit(width)),
                 for (int row = 0; row < rows; ++row) {
    float sum = 0.1F;
    double value = row;
    for (int j = row % 5; j < width; ++j) {
      sum += float(x[row * width + j]) / 7;
      value = value / 3 - x[row * width + j];
    }
    sums[row] = sum;
    horner[row] = value;
    negative += sum < 0;
                 });
}

static void sparse(const double (&x)[cells]) {
  constexpr int rows = 150;
  int starts[rows + 1] = {};
  for (int row = 0; row < rows; ++row)
    starts[row + 1] = starts[row] + (row == 9 ? 2000 : row * row % 41);
  double y[rows] = {}, norm = 0;
  SAME_AS_SERIAL((y, norm), (target teams distribute reduction(+ : norm)),
                 for (int row = 0; row < rows; ++row) {
                   double sum = 0;
                   OMP(parallel for reduction(+ : sum))
                   for (int k = starts[row]; k < starts[row + 1]; ++k)
                     sum += x[k] * x[k * 31 % cells];
                   y[row] = sum;
                   norm += sum * sum;
                 });
}

/// With a `shift` of 1, each inner iteration reads what the one before wrote.
static void overlapping(int shift) {
  constexpr int rows = 20, width = 100;
  int data[rows * (width + 1)] = {}, *from = data, *to = data + shift;
  long sum = 0;
  SAME_AS_SERIAL((data, sum),
                 (target teams distribute parallel for reduction(+ : sum) map(data)),
                 for (int row = 0; row < rows; ++row)
                   for (int j = 0; j < width; ++j) {
    const int value = from[row * (width + 1) + j] + j;
    to[row * (width + 1) + j] = value;
    sum += value;
                   });
}

int main() {
  double x[cells];
  for (int i = 0; i < cells; ++i)
    x[i] = i * 7 % 23 - 10;
  for (const int width : {1, 7, 33, 100, 2999})
    dense(x, width);
  for (const int width : {3, 64, 99, 120})
    in_order(x, width);
  sparse(x);
  overlapping(0);
  overlapping(1);
  return finish();
}
