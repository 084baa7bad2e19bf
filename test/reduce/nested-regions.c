// A `parallel for` or `simd` loop inside a combined loop becomes the loop of a
// row. If the program observes its schedule, each row stays with its thread.

// RUN: %cc_sim --offload-arch=gfx90a --offload-device-only -O1 -S -emit-llvm %s -o - \
// RUN:   | FileCheck %s

#include <omp.h>

// CHECK-LABEL: define {{.*}}_nested_l
// CHECK: call i32 @__xteam_row_width(
// CHECK: load <4 x float>
// CHECK: call i32 @__xteam_reduce_group(
void nested(const float *x, float *sums, long n) {
#pragma omp target teams distribute parallel for
  for (long row = 0; row < n; ++row) {
    float sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (long j = 0; j < n; ++j)
      sum += x[row * n + j];
    sums[row] = sum;
  }
}

// CHECK-LABEL: define {{.*}}_simd_l
// CHECK: call i32 @__xteam_row_width(
// CHECK: load <4 x float>
// CHECK: call i32 @__xteam_reduce_group(
void simd(const float *x, float *sums, long n) {
#pragma omp target teams distribute parallel for
  for (long row = 0; row < n; ++row) {
    float sum = 0;
#pragma omp simd reduction(+ : sum)
    for (long j = 0; j < n; ++j)
      sum += x[row * n + j];
    sums[row] = sum;
  }
}

// CHECK-LABEL: define {{.*}}_observed_l
// CHECK-NOT: call i32 @__xteam_row_width(
void observed(int *x, long n) {
#pragma omp target teams distribute parallel for schedule(static, 1)
  for (long row = 0; row < n; ++row) {
    const int thread = omp_get_thread_num();
#pragma omp parallel for
    for (long j = 0; j < n; ++j)
      x[row * n + j] = thread;
  }
}
