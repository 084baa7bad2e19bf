// Inlining, unrolling, tiles and register arrays each stop at a budget, so that
// the time to build follows the size of the source.

// RUN: %cc_sim --offload-arch=gfx90a --offload-device-only -O0 -S -emit-llvm %s -o %t.ll \
// RUN:   -Rpass=xteam-reduce 2>&1 | FileCheck %s
// RUN: awk 'END { exit NR > 18000 }' %t.ll
// CHECK-COUNT-4: remark: reduction fused

#define TEN(...)                                                               \
  __VA_ARGS__ __VA_ARGS__ __VA_ARGS__ __VA_ARGS__ __VA_ARGS__ __VA_ARGS__      \
      __VA_ARGS__ __VA_ARGS__ __VA_ARGS__ __VA_ARGS__
#define HUNDRED(...) TEN(TEN(__VA_ARGS__))
#define CALLS_TEN(caller, callee)                                              \
  static double caller(double x) {                                             \
    TEN(x = callee(x);)                                                        \
    return x;                                                                  \
  }

static double leaf(double x) { return x * 1.5 + 1; }
CALLS_TEN(twig, leaf)
CALLS_TEN(branch, twig)
CALLS_TEN(bough, branch)
CALLS_TEN(tree, bough)

/// Its name holds a part of those that flang gives its regions.
static double decomp_part(int depth);
static double decomp_parts(int depth) {
  return decomp_part(depth - 1) + decomp_part(depth - 2);
}
static double decomp_part(int depth) {
  return depth < 2 ? 1 : decomp_parts(depth - 1) + decomp_parts(depth - 2);
}

double bins[100], sum;

void kernels(const double *x, const int *k, int n) {
#pragma omp target teams distribute parallel for reduction(+ : sum)
  for (int i = 0; i < n; ++i)
    sum += tree(x[i]) + decomp_part(k[i]);

#pragma omp target teams distribute parallel for reduction(+ : sum)
  for (int i = 0; i < n; ++i) {
    double table[32] = {0};
    int next = i;
    HUNDRED(++next; table[k[next]] += table[k[next + n]];)
    sum += table[n & 31];
  }

#pragma omp target teams distribute parallel for reduction(+ : sum)
  for (int i = 0; i < n; ++i) {
    int next = i;
    HUNDRED(++next; for (int j = 0; j < 90; ++j) sum += x[next * 90 + j];)
  }

  // RUN: FileCheck %s --check-prefix=BINS < %t.ll
  // BINS: call void @__xteam_sum_bin_update
  // BINS-NOT: call void @__xteam_sum_bin_update
#pragma omp target teams distribute parallel for reduction(+ : bins)
  for (int i = 0; i < n; ++i) {
    int next = i;
    HUNDRED(bins[k[++next]] += x[i];)
  }
}
