// Clang passes a lastprivate scalar of a target construct by value, so its last
// value never reaches the host.

// DEFINE: %{ir} = --offload-arch=sm_90 --offload-host-only -nogpulib -nogpuinc \
// DEFINE:   -S -emit-llvm -Xclang -disable-llvm-passes -fno-discard-value-names -o -
// RUN: clang -fopenmp %{ir} %s | FileCheck %s --check-prefix=CLANG
// RUN: %cc_sim %{ir} %s | FileCheck %s

// In a map type, 0x100 passes a value, and 0x3 copies to and from the device.
// CLANG: @.offload_maptypes = {{.*}} [i64 [[#0x320]]]
// CHECK: @.offload_maptypes = {{.*}} [i64 [[#0x223]]]

int last(void) {
  int value = 0;
#pragma omp target simd lastprivate(value)
  for (int i = 0; i < 99; ++i)
    value = i;
  return value;
}
