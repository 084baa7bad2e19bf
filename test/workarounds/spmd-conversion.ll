; In a kernel that it makes SPMD, OpenMPOpt lets all threads fill a shared
; object, and only thread 0 store through a pointer that may lead to the stack.
; It also puts barriers into a function that a generic kernel calls.

; RUN: split-file %s %t
; DEFINE: %{clang} = clang -fopenmp --offload-arch=sm_90 --offload-device-only \
; DEFINE:   -nogpulib -nogpuinc -O1 -S -emit-llvm -o -
; RUN: %{clang} %t/fault.c | FileCheck %s --check-prefix=FAULT
; RUN: %{clang} %t/shared.c | FileCheck %s --check-prefix=SHARED
; RUN: %opt -passes=xteam-spmd-conversion -S %t/kernels.ll | FileCheck %s

;--- fault.c
int data[64];
#pragma omp declare target(data)

// The third number is the mode: 1 is generic, and 3 is generic made SPMD.
// FAULT: _fill_l{{[0-9]+}}_kernel_environment = {{.*}} { i8 {{.}}, i8 {{.}}, i8 3,
// FAULT: _anywhere_l{{[0-9]+}}_kernel_environment = {{.*}} { i8 {{.}}, i8 {{.}}, i8 3,

// FAULT-LABEL: define {{.*}}_fill_l{{[0-9]+}}(
// FAULT-NOT: thread_id_in_block
// FAULT: call void @llvm.memset
void fill(void) {
#pragma omp target
  {
    __builtin_memset(data, 0, sizeof data);
#pragma omp parallel
#pragma omp atomic
    ++data[0];
  }
}

__attribute__((noinline)) static void set(int *to, int value) { *to = value; }

// FAULT-LABEL: define {{.*}}_anywhere_l{{[0-9]+}}(
// FAULT: [[LOCAL:%.+]] = alloca [4 x i8]
// FAULT: call {{.*}}@set(ptr {{.*}}[[LOCAL]],
// FAULT-LABEL: define {{.*}}@set(
// FAULT: thread_id_in_block
// FAULT: store i32
void anywhere(void) {
#pragma omp target
  {
    int local = 0;
    set(&local, data[1]);
    set(data, 3);
    const int step = local;
#pragma omp parallel firstprivate(step)
#pragma omp atomic
    data[2] += step;
  }
}

;--- shared.c
// The fault depends on the order in which OpenMPOpt decides about the kernels,
// so a small change to this program can hide it.
// SHARED: _generic_l{{[0-9]+}}_kernel_environment = {{.*}} { i8 {{.}}, i8 {{.}}, i8 1,
// SHARED-LABEL: define {{.*}}_generic_l{{[0-9]+}}(
// SHARED: call {{.*}}@add(
// SHARED-LABEL: define {{.*}}@add(
// SHARED-NOT: ret void
// SHARED: call void @__kmpc_barrier_simple_spmd(
__attribute__((noinline)) static void add(int *to, int value) { *to += value; }

void generic(int one, int sum) {
#pragma omp target teams distribute reduction(+ : sum)
  for (int row = 0; row < 1; ++row) {
    int two = 1;
    add(&two, one);
#pragma omp parallel for num_threads(32) reduction(+ : sum)
    for (int i = 0; i < 100; ++i)
      sum += two;
  }
}

void converted(int one, int *counts) {
#pragma omp target teams distribute map(counts[ : 4])
  for (int row = 0; row < 1; ++row) {
    int two = 1;
    add(&two, one);
#pragma omp parallel for
    for (int i = 0; i < 4; ++i)
      counts[i] = two;
  }
}

;--- kernels.ll
target triple = "nvptx64-nvidia-cuda"

%Configuration = type { i8, i8, i8, i32, i32, i32, i32, i32, i32 }
@generic = constant { %Configuration, ptr, ptr } { %Configuration { i8 1, i8 0, i8 1, i32 1, i32 128, i32 0, i32 0, i32 0, i32 0 }, ptr null, ptr null }

define internal void @set(ptr %to) {
  store i32 1, ptr %to
  ret void
}

define internal void @count(ptr %to) {
  store i32 1, ptr %to
  ret void
}

define void @other_caller(ptr %out) {
  call void @count(ptr %out)
  ret void
}

; CHECK-LABEL: @fill(
; CHECK: call void @__kmpc_keep_generic()
define ptx_kernel void @fill(ptr %launch, ptr %out) {
  call i32 @__kmpc_target_init(ptr @generic, ptr %launch)
  call void @llvm.memset.p0.i64(ptr %out, i8 0, i64 64, i1 false)
  call void @__kmpc_target_deinit()
  ret void
}

; CHECK-LABEL: @anywhere(
; CHECK: call void @__kmpc_keep_generic()
define ptx_kernel void @anywhere(ptr %launch, ptr %out) {
  %local = alloca i32
  call i32 @__kmpc_target_init(ptr @generic, ptr %launch)
  call void @set(ptr %local)
  call void @set(ptr %out)
  call void @__kmpc_target_deinit()
  ret void
}

; CHECK-LABEL: @shares_a_function(
; CHECK: call void @__kmpc_keep_generic()
define ptx_kernel void @shares_a_function(ptr %launch, ptr %out) {
  call i32 @__kmpc_target_init(ptr @generic, ptr %launch)
  call void @count(ptr %out)
  call void @__kmpc_target_deinit()
  ret void
}

; CHECK-LABEL: @plain_store(
; CHECK-NOT: @__kmpc_keep_generic
; CHECK: ret void
define ptx_kernel void @plain_store(ptr %launch, ptr %out) {
  call i32 @__kmpc_target_init(ptr @generic, ptr %launch)
  store i32 1, ptr %out
  call void @__kmpc_target_deinit()
  ret void
}

declare i32 @__kmpc_target_init(ptr, ptr)
declare void @__kmpc_target_deinit()

!llvm.module.flags = !{!0, !1}
!0 = !{i32 7, !"openmp", i32 51}
!1 = !{i32 7, !"openmp-device", i32 51}
