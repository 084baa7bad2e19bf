// The host launches a fused kernel through the host library, with its plan.

// DEFINE: %{host} = %cc_sim -O1 -c -emit-llvm %s -o -
// RUN: %{host} --offload-arch=sm_90,gfx90a,gfx1100 | llvm-dis | FileCheck %s
// RUN: %{host} --offload-arch=sm_90 --xteam-plain | llvm-dis | not grep __xteam_launch_planned

// One launch serves all targets, so their kernels must take the same arguments.
// RUN: not %{host} --offload-arch=sm_90,gfx90a -DDIFFER 2>&1 | FileCheck %s --check-prefix=DIFFER
// DIFFER: error: xteam: {{.*}}sum_of

#pragma omp begin declare target
double elsewhere(int);
#pragma omp end declare target

// CHECK-LABEL: define {{.*}}@sum_of
// CHECK: call i32 @__xteam_launch_planned(
double sum_of(const double *x, int n) {
  double sum = 0;
#pragma omp target teams distribute reduction(+ : sum)
  for (int i = 0; i < n; ++i) {
#if defined(DIFFER) && defined(__AMDGPU__)
    sum += elsewhere(i);
#endif
    sum += x[i];
  }
  return sum;
}

// CHECK-LABEL: define {{.*}}@no_loop
// CHECK: call i32 @__tgt_target_kernel(
void no_loop(double *x) {
#pragma omp target
  *x = 1;
}
