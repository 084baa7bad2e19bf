// Several teams may share the loop of a row, and the last of them stores its
// result. A row whose second loop needs that result stays with one team.

// RUN: %cc_sim --offload-arch=gfx90a --offload-device-only -O1 -S -emit-llvm %s -o - \
// RUN:   | FileCheck %s

// CHECK-LABEL: define {{.*}}_one_loop_l
// CHECK: [[PARTS:%[0-9]+]] = {{.*}}call i32 @__xteam_row_parts(
// CHECK: call i32 @__xteam_row_part(i32 [[PARTS]])
// CHECK: call i32 @__xteam_reduce_row(
// CHECK: store float
void one_loop(const float *x, float *sums, int rows, long n) {
#pragma omp target teams distribute
  for (int row = 0; row < rows; ++row) {
    float sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (long j = 0; j < n; ++j)
      sum += x[row * n + j];
    sums[row] = sum;
  }
}

// CHECK-LABEL: define {{.*}}_two_loops_l
// CHECK-NOT: {{call .*@__xteam_(row_part|reduce_row)}}
// CHECK: call i32 @__xteam_reduce_group(
// CHECK-NOT: {{call .*@__xteam_(row_part|reduce_row)}}
void two_loops(float *x, int rows, long n) {
#pragma omp target teams distribute
  for (int row = 0; row < rows; ++row) {
    float sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (long j = 0; j < n; ++j)
      sum += x[row * n + j];
#pragma omp parallel for
    for (long j = 0; j < n; ++j)
      x[row * n + j] /= sum;
  }
}
