// The task of a `nowait` region aligns its copy of a firstprivate array less
// than the region assumes when it runs on the host.

// DEFINE: %{ir} = --offload-arch=sm_90 --offload-host-only -nogpulib -nogpuinc \
// DEFINE:   -S -emit-llvm -Xclang -disable-llvm-passes -fno-discard-value-names -o -
// RUN: clang -fopenmp %{ir} %s | FileCheck %s --check-prefixes=BOTH,CLANG
// RUN: %cc_sim %{ir} %s | FileCheck %s --check-prefixes=BOTH,CHECK
// BOTH:  call ptr @__kmpc_omp_target_task_alloc
// CLANG: call void @llvm.memcpy{{.*}}(ptr align 8 %{{.*}}, ptr align 16 %values, i64 32,
// CHECK: call void @llvm.memcpy{{.*}}(ptr align 16 %{{.*}}, ptr align 16 %values, i64 32,
// BOTH:  define {{.*}} @__omp_offloading_
// BOTH:  call void @llvm.memcpy{{.*}}, ptr align 16 %{{.*}}, i64 32,

void start(void) {
  int values[8] = {0};
#pragma omp target firstprivate(values) nowait
  values[0] = 1;
}
