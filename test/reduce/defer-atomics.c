// Relaxed atomic updates of one address become a reduction, and the tiles hold
// no atomic. An update whose result is used, or that orders memory, stays.

// RUN: %cc_sim --offload-arch=gfx90a --offload-device-only -O1 -S -emit-llvm %s -o - \
// RUN:   | FileCheck %s

// CHECK-LABEL: define {{.*}}_relaxed_l
// CHECK: load <4 x i32>
// CHECK-NOT: atomicrmw
// CHECK: br {{.*}} !llvm.loop
// CHECK: call i32 @__xteam_reduce_group(
// CHECK: atomicrmw add
int relaxed(const int *x, int n) {
  int sum = 0;
#pragma omp target teams distribute parallel for map(sum)
  for (int i = 0; i < n; ++i) {
#pragma omp atomic
    sum += x[i];
  }
  return sum;
}

// CHECK-LABEL: define {{.*}}_captured_l
// CHECK: atomicrmw add
// CHECK-NOT: call i32 @__xteam_reduce_
int captured(int *x, int n) {
  int sum = 0;
#pragma omp target teams distribute parallel for map(sum)
  for (int i = 0; i < n; ++i) {
#pragma omp atomic capture
    x[i] = sum++;
  }
  return sum;
}

// CHECK-LABEL: define {{.*}}_ordering_l
// CHECK: atomicrmw add {{.*}} seq_cst
// CHECK-NOT: call i32 @__xteam_reduce_
int ordering(const int *x, int n) {
  int sum = 0;
#pragma omp target teams distribute parallel for map(sum)
  for (int i = 0; i < n; ++i) {
#pragma omp atomic seq_cst
    sum += x[i];
  }
  return sum;
}
