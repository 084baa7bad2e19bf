// Variables that threads only read, or that a program forgot to make private,
// do not cost a loop the fast path. One through which threads talk does.

// RUN: %cxx_sim --offload-arch=sm_90 -O1 -c %s -o %t -Rpass=xteam-reduce \
// RUN:   -Rpass-missed=xteam-reduce 2>&1 | FileCheck %s

template <class Term> static double row_sum(int columns, const Term &term) {
  double sum = 0;
#pragma omp parallel for reduction(+ : sum)
  for (int j = 0; j < columns; ++j)
    sum += term(j);
  return sum;
}

double elsewhere(const double &);

double loops(double *a, int n, const double &scale) {
  double total = 0, sum = 0;
  int next = 0;

  // CHECK: [[#@LINE+1]]:1: remark: reduction fused into one loop over rows
#pragma omp target teams distribute reduction(+ : total)
  for (int i = 0; i < n; ++i)
    total += row_sum(n, [&](int j) { return scale * a[i * n + j]; });

  // CHECK: [[#@LINE+1]]:1: remark: reduction fused into one loop over rows
#pragma omp target teams distribute
  for (int i = 0; i < n; ++i) {
    sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (int j = 0; j < n; ++j)
      sum += a[n + i * n + j];
    a[i] = sum;
  }

  // CHECK: [[#@LINE+1]]:1: remark: reduction fused into one loop over the grid
#pragma omp target teams distribute parallel for reduction(+ : total)
  for (int i = 0; i < n; ++i)
    total += elsewhere(scale) * elsewhere(a[i] + 1);

  // CHECK: [[#@LINE+1]]:1: remark: loop not fused: its threads share a variable
#pragma omp target teams distribute parallel for num_teams(1)
  for (int i = 0; i < n; ++i)
    a[__atomic_fetch_add(&next, 1, __ATOMIC_RELAXED)] = i;
  return total;
}
