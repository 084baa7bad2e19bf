// In a collapsed nest, clang gives a lastprivate counter whose bounds depend on
// another counter a last value that ignores this.

// DEFINE: %{ir} = --offload-arch=sm_90 --offload-host-only -nogpulib -nogpuinc -O1 -S -emit-llvm -o -
// RUN: clang -fopenmp %{ir} %s | FileCheck %s --check-prefix=CLANG
// RUN: %cc_sim %{ir} %s | FileCheck %s
// CLANG: ret i32 28
// CHECK: ret i32 19

int last(void) {
  int i, j;
#pragma omp simd collapse(2) lastprivate(i, j)
  for (i = 0; i < 10; ++i)
    for (j = i; j < 2 * i + 1; ++j)
      ;
  return j;
}
