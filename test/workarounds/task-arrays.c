// The task of a deferred target construct has a constant size, yet clang copies
// a firstprivate array of run-time length into it. Xteam runs such a region at
// once, after the tasks that it depends on.

// DEFINE: %{ir} = --offload-arch=sm_90 --offload-host-only -nogpulib -nogpuinc \
// DEFINE:   -S -emit-llvm -Xclang -disable-llvm-passes -fno-discard-value-names -o -
// RUN: clang -fopenmp %{ir} %s | FileCheck %s --check-prefix=CLANG
// RUN: %cc_sim %{ir} %s | FileCheck %s --implicit-check-not=task_alloc
// CLANG: call ptr @__kmpc_omp_target_task_alloc({{.*}}, i32 1, i64 {{[0-9]+}}, i64
// CLANG: call void @llvm.memcpy{{.*}} %vla, i64 %
// CHECK: call void @__kmpc_omp_taskwait_deps
// CHECK: call i32 @__tgt_target_kernel

void start(int n) {
  int values[n];
#pragma omp target firstprivate(values) nowait depend(in : n)
  values[0] = 1;
}
