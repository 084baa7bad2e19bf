// Templates that reduce what a lambda returns. Their kernels are named after
// the lambdas, which the host and the device meet in different orders.
// FUSED: 4
#include "../smoke.h"

template <class Term> static long sum_of(int n, Term term) {
  long sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum)
  for (int i = 0; i < n; ++i)
    sum += term(i);
  return sum;
}

template <class Term> static long row_sum(Term term) {
  long sum = 0;
#pragma omp parallel for reduction(+ : sum)
  for (int i = 0; i < 10; ++i)
    sum += term(i);
  return sum;
}

int main(int one, char **) {
  const auto once = [](int i) { return i; };
  const auto thrice = [](int i) { return 3 * i; };
  CHECK_EQUAL(thrice(1), 3);
  CHECK_EQUAL(sum_of(10, once), 45);
  CHECK_EQUAL(sum_of(10, thrice), 135);
  CHECK_EQUAL(sum_of(10, [=](auto i) { return i + one; }), 55);

  long rows = 0;
#pragma omp target teams distribute reduction(+ : rows)
  for (int row = 0; row < 5; ++row)
    rows += row_sum([&](int i) { return row * i; });
  CHECK_EQUAL(rows, 450);
  return finish();
}
