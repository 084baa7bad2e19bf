// Each thread keeps its own copy of a local variable that has an allocator.

// RUN: %cc_sim --xteam-plain --offload-arch=gfx90a --offload-device-only -S -emit-llvm \
// RUN:   -fno-discard-value-names %s -o - | FileCheck %s --implicit-check-not=@own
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
