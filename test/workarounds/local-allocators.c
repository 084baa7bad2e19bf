// On a GPU, clang makes one global of all threads' copies of a local variable
// that has a predefined allocator.

// DEFINE: %{ir} = --offload-arch=sm_90 --offload-device-only -nogpulib -nogpuinc \
// DEFINE:   -S -emit-llvm -Xclang -disable-llvm-passes -fno-discard-value-names -o -
// RUN: clang -fopenmp %{ir} %s | FileCheck %s --check-prefix=CLANG
// RUN: %cc_sim %{ir} %s | FileCheck %s --implicit-check-not=@own
// CLANG: @own = internal global i32
// CHECK: %own = alloca i32, align 64

#include <omp.h>

void fill(int *out) {
#pragma omp target parallel for map(out[0 : 99])
  for (int i = 0; i < 99; ++i) {
    int own = i;
#pragma omp allocate(own) allocator(omp_large_cap_mem_alloc) align(64)
    out[i] = own;
  }
}
