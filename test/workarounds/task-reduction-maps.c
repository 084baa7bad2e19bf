// Clang maps nothing of an `in_reduction` item that lies behind a pointer.

// DEFINE: %{ir} = --offload-arch=sm_90 --offload-host-only -nogpulib -nogpuinc \
// DEFINE:   -S -emit-llvm -Xclang -disable-llvm-passes -fno-discard-value-names -o -
// RUN: clang -fopenmp %{ir} %s | FileCheck %s --check-prefix=CLANG
// RUN: %cc_sim %{ir} %s | FileCheck %s
// CLANG: @.offload_sizes = {{.*}} zeroinitializer
// CHECK: @.offload_sizes = {{.*}} [i64 20,
// CHECK: @.offload_maptypes = {{.*}} [i64 [[#0x223]],

void add(int *sums) {
#pragma omp target in_reduction(+ : sums[0 : 5])
  ++sums[0];
}
