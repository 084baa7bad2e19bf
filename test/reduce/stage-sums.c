// Lanes load a row side by side and put its terms into shared memory, from
// where a serial floating-point sum takes them in order. A sum that may be
// reordered, or that feeds its own terms, is not staged.

// RUN: %cc_sim --offload-arch=gfx90a --offload-device-only -O1 -S -emit-llvm %s -o - \
// RUN:   | FileCheck %s

// CHECK-LABEL: define {{.*}}_ordered_l
// CHECK-NOT: @__xteam_reduce_group(
// CHECK: store {{.*}}float{{.*}} addrspace(3)
// CHECK: call void @__xteam_group_sync(
// CHECK: load {{.*}}float{{.*}} addrspace(3)
// CHECK: fadd float
// CHECK-NOT: @__xteam_reduce_group(
void ordered(const float *x, float *sums, long n) {
#pragma omp target teams distribute parallel for
  for (long row = 0; row < n; ++row) {
    float sum = 0;
    for (long j = 0; j < n; ++j)
      sum += x[row * n + j];
    sums[row] = sum;
  }
}

// CHECK-LABEL: define {{.*}}_recurrence_l
// CHECK-NOT: {{addrspace\(3\)|call .*@__xteam_row}}
void recurrence(const float *x, float *sums, long n) {
#pragma omp target teams distribute parallel for
  for (long row = 0; row < n; ++row) {
    float sum = 1;
    for (long j = 0; j < n; ++j)
      sum += x[row * n + j] / sum;
    sums[row] = sum;
  }
}

// CHECK-LABEL: define {{.*}}_reordered_l
// CHECK-NOT: addrspace(3)
// CHECK: call i32 @__xteam_reduce_group(
void reordered(const float *x, float *sums, long n) {
#pragma clang fp reassociate(on)
#pragma omp target teams distribute parallel for
  for (long row = 0; row < n; ++row) {
    float sum = 0;
    for (long j = 0; j < n; ++j)
      sum += x[row * n + j];
    sums[row] = sum;
  }
}
