// On a GPU, clang reduces only one element of an item whose length is known at
// run time. It also keeps the values of a scan in an array of such a length on
// one thread's stack. Xteam refuses both.

// DEFINE: %{ir} = --offload-arch=gfx90a --offload-device-only -nogpulib -nogpuinc \
// DEFINE:   -S -emit-llvm -Xclang -disable-llvm-passes -fno-discard-value-names -o -
// RUN: clang -fopenmp %{ir} %s | FileCheck %s --check-prefix=CLANG
// RUN: not %cc_sim %{ir} %s 2>&1 | FileCheck %s

// CLANG-LABEL: define {{.*}}_count_l
// CLANG:       call i32 @__kmpc_nvptx_parallel_reduce_nowait_v2({{.*}}, i64 4,
// CLANG:       define {{.*}}shuffle_and_reduce_func
// CLANG-NOT:   br
// CLANG:       call i32 @__kmpc_shuffle_int32
// CLANG-NOT:   @__kmpc_shuffle
// CLANG:       ret void
// CHECK: error: a reduction item on a GPU cannot have a run-time length
void count(int *bins, int n) {
#pragma omp target parallel reduction(+ : bins[0 : n])
  ++bins[n - 1];
}

// CLANG-LABEL: define {{.*}}_kernel {{.*}}_scan_l
// CLANG:       [[VALUES:%.*]] = alloca i32, i64 99
// CLANG:       store ptr [[VALUES]].ascast,
// CLANG:       call void @__kmpc_parallel
// CHECK: error: clang 22 cannot share a scan among the threads of a GPU
void scan(int *x, int sum) {
#pragma omp target map(x[0 : 99])
#pragma omp parallel for reduction(inscan, + : sum)
  for (int i = 0; i < 99; ++i) {
    sum += x[i];
#pragma omp scan inclusive(sum)
    x[i] = sum;
  }
}
