// One loop of each shape whose accumulators must stay in registers.

struct Least {
  double value;
  long index;
};
#pragma omp declare reduction(least:Least : omp_out =                          \
                                  omp_in.value < omp_out.value ? omp_in        \
                                                               : omp_out)      \
    initializer(omp_priv = omp_orig)

double statistics(const double *x, long n) {
  double sum = 0, squares = 0, low = 0, high = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum, squares)   \
    reduction(min : low) reduction(max : high)
  for (long i = 0; i < n; ++i) {
    sum += x[i];
    squares += x[i] * x[i];
    low = x[i] < low ? x[i] : low;
    high = x[i] > high ? x[i] : high;
  }
  return sum + squares + low + high;
}

long least_index(const double *x, long n) {
  Least found{1e300, -1};
#pragma omp target teams distribute parallel for reduction(least : found)
  for (long i = 0; i < n; ++i)
    if (x[i] < found.value)
      found = {x[i], i};
  return found.index;
}

void histogram(const unsigned char *x, long n, unsigned (&counts)[256]) {
#pragma omp target teams distribute parallel for reduction(+ : counts)
  for (long i = 0; i < n; ++i)
    ++counts[x[i]];
}

void large_histogram(const unsigned short *x, long n, unsigned *counts) {
#pragma omp target teams distribute parallel for reduction(                    \
        + : counts[0 : 65536])
  for (long i = 0; i < n; ++i)
    ++counts[x[i]];
}

void few_bins(const unsigned *x, long n, float (&sums)[4]) {
#pragma omp target teams distribute parallel for reduction(+ : sums)
  for (long i = 0; i < n; ++i)
    sums[x[i] % 4] += float(x[i]);
}

void columns(const double *x, long rows, double (&sums)[32]) {
#pragma omp target teams distribute parallel for reduction(+ : sums)
  for (long row = 0; row < rows; ++row)
    for (int j = 0; j < 32; ++j)
      sums[j] += x[row * 32 + j];
}

double norm_of_row_sums(const double *x, int n) {
  double norm = 0;
#pragma omp target teams distribute reduction(+ : norm)
  for (int row = 0; row < n; ++row) {
    double sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (int j = 0; j < n; ++j)
      sum += x[long(row) * n + j];
    norm += sum * sum;
  }
  return norm;
}

int main() {}
