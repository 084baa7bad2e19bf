// A thread takes a block of a collapsed nest, whose rows it loads as vectors and
// shares among a stencil's points. Threads follow the index that is contiguous
// in memory, unless the program can observe its schedule.

// RUN: %cc_sim --offload-arch=gfx90a --offload-device-only -O1 -S -emit-llvm %s -o %t.ll \
// RUN:   -gline-tables-only -Rpass=xteam-reduce -fno-caret-diagnostics 2>&1 | FileCheck %s
// RUN: FileCheck %s --check-prefix=CODE < %t.ll

// The source loads five elements for each that it stores.
// RUN: awk -f %S/Inputs/wide-blocks.awk %t.ll

#include <omp.h>

// CODE-LABEL: define {{.*}}_stencil_l
// CODE: load <4 x float>
// CODE: store <4 x float>
void stencil(const float *x, float *y, long n) {
  // CHECK: :[[@LINE+1]]:1: remark: loop fused into one loop over the grid, in blocks of {{[2-9]}} x 4 iterations
#pragma omp target teams distribute parallel for collapse(2)
  for (long j = 1; j < n - 1; ++j)
    for (long i = 1; i < n - 1; ++i)
      y[j * n + i] = x[j * n + i] + x[j * n + i - 1] + x[j * n + i + 1] +
                     x[(j - 1) * n + i] + x[(j + 1) * n + i];
}

// CODE-LABEL: define {{.*}}_interchanged_l
// CODE: store <2 x i64>
void interchanged(long *y, long n) {
  // CHECK: :[[@LINE+1]]:1: remark: {{.*}} with threads along the index that is contiguous in memory
#pragma omp target teams distribute parallel for collapse(2)
  for (long i = 0; i < n; ++i)
    for (long j = 0; j < n; ++j)
      y[j * n + i] = j;
}

// CODE-LABEL: define {{.*}}_observed_l
// CODE-NOT: store <
void observed(long *y, long n) {
  // CHECK: :[[@LINE+1]]:1: remark: loop fused into one loop over the grid, one iteration at a time
#pragma omp target teams distribute parallel for collapse(2) schedule(static, 1)
  for (long i = 0; i < n; ++i)
    for (long j = 0; j < n; ++j)
      y[j * n + i] = omp_get_thread_num();
}
