// Clang starts the private copies of `min` and `max` from the largest finite
// number, which then wins over infinite values.

// DEFINE: %{ir} = --offload-arch=sm_90 --offload-host-only -nogpulib -nogpuinc \
// DEFINE:   -S -emit-llvm -Xclang -disable-llvm-passes -fno-discard-value-names -o -
// RUN: clang -fopenmp %{ir} %s | FileCheck %s --check-prefix=CLANG
// RUN: %cc_sim %{ir} %s | FileCheck %s
// CLANG: store float 0x47EFFFFFE0000000, ptr %low
// CLANG: store float 0xC7EFFFFFE0000000, ptr %high
// CHECK: store float 0x7FF0000000000000, ptr %low
// CHECK: store float 0xFFF0000000000000, ptr %high

float range(const float *x, float low, float high) {
#pragma omp simd reduction(min : low) reduction(max : high)
  for (int i = 0; i < 99; ++i) {
    low = x[i] < low ? x[i] : low;
    high = x[i] > high ? x[i] : high;
  }
  return high - low;
}
