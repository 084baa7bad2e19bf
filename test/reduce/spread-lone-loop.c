// A loop without `teams` is spread over many, unless the program could tell.

// RUN: %cc_sim --offload-arch=gfx90a --offload-device-only -O1 -S -emit-llvm %s -o - \
// RUN:   | FileCheck %s

#include <omp.h>

// CHECK-LABEL: define {{.*}}_combined_l
// CHECK: call i32 @__xteam_team_rank()
// CHECK: load <2 x double>
// CHECK: call i32 @__xteam_reduce_grid(
double combined(const double *x, int n) {
  double sum = 0;
#pragma omp target parallel for reduction(+ : sum) map(sum)
  for (int i = 0; i < n; ++i)
    sum += x[i];
  return sum;
}

// The code after the region follows the step across teams.
// CHECK-LABEL: define {{.*}}_with_tail_l
// CHECK: call i32 @__xteam_reduce_grid(
// CHECK: fdiv double
void with_tail(const double *x, int n, double *mean) {
#pragma omp target
  {
    double sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (int i = 0; i < n; ++i)
      sum += x[i];
    *mean = sum / n;
  }
}

// CHECK-LABEL: define {{.*}}_observed_l
// CHECK-NOT: call i32 @__xteam_reduce_grid
// CHECK: call i32 @__xteam_reduce_group(
// CHECK-NOT: call i32 @__xteam_reduce_grid
int observed(int n) {
  int sum = 0;
#pragma omp target parallel for reduction(+ : sum) map(sum)
  for (int i = 0; i < n; ++i)
    sum += omp_get_thread_num();
  return sum;
}
