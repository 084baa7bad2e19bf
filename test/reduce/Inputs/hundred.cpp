#include <utility>

template <int Factor> int scaled_sum(int n) {
  int sum = 0;
#pragma omp target teams distribute parallel for thread_limit(1024)            \
    reduction(+ : sum)
  for (int i = 0; i < n; ++i)
    sum += i * Factor;
  return sum;
}

template <int... Factors>
int all_sums(int n, std::integer_sequence<int, Factors...>) {
  return (scaled_sum<Factors>(n) + ...);
}

void columns(const double *x, long rows, double (&sums)[40]) {
#pragma omp target teams distribute parallel for thread_limit(1024)            \
    reduction(+ : sums)
  for (long row = 0; row < rows; ++row)
    for (int j = 0; j < 40; ++j)
      sums[j] += x[row * 40 + j];
}

int main(int count, char **) {
  return all_sums(count, std::make_integer_sequence<int, 100>());
}
