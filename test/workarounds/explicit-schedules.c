// On a GPU, clang emits the same code for `schedule(static, 1)` or
// `dist_schedule(static)` as for no clause. A pass then cannot tell whether the
// program relies on the schedule.

// DEFINE: %{ir} = --offload-arch=sm_90 --offload-device-only -nogpulib -nogpuinc \
// DEFINE:   -S -emit-llvm -Xclang -disable-llvm-passes -fno-discard-value-names -o -
// RUN: clang -fopenmp %{ir} %s -DFOR= -DDISTRIBUTE= > %t.default
// RUN: clang -fopenmp %{ir} %s > %t.explicit
// RUN: diff %t.default %t.explicit
// RUN: %cc_sim %{ir} %s | FileCheck %s

// The schedule gets the bit of the modifier `monotonic`.
// CHECK: call void @__kmpc_for_static_init_4({{.*}}, i32 [[#0x20000021]],
// CHECK: "llvm.assume"="ompx_xteam_dist_schedule"

#ifndef FOR
#define FOR schedule(static, 1)
#define DISTRIBUTE dist_schedule(static)
#endif

void fill(int *out) {
#pragma omp target teams distribute parallel for FOR
  for (int i = 0; i < 99; ++i)
    out[i] = i;
#pragma omp target teams distribute DISTRIBUTE
  for (int i = 0; i < 99; ++i)
    out[i] = i;
}
