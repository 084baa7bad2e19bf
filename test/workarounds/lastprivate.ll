; In an SPMD kernel, clang gives each thread its own team-level copy of a
; lastprivate variable. It then lets every thread of the last team write its copy
; back, though only one of them ran the last iteration.

; RUN: rm -rf %t && split-file %s %t
; RUN: clang -fopenmp --offload-arch=sm_90 --offload-device-only -nogpulib -nogpuinc \
; RUN:   -fno-discard-value-names -S -emit-llvm %t/fault.c -o - \
; RUN:   | FileCheck %s --check-prefix=FAULT
; RUN: %opt -passes=xteam-lastprivate -S %t/code.ll | FileCheck %s

;--- fault.c
// FAULT: _kernel_environment = {{.*}} { i8 0, i8 {{[01]}}, i8 2,
// FAULT: %[[COPY:last[0-9]+]] = {{alloca|call .* @__kmpc_alloc_shared}}
// FAULT: call void @__kmpc_distribute_static_fini(
// FAULT-NEXT: %[[FLAG:.*]] = load i32, ptr %.omp.is_last
// FAULT-NEXT: %[[IS_LAST:.*]] = icmp ne i32 %[[FLAG]], 0
// FAULT-NEXT: br i1 %[[IS_LAST]], label %[[WRITE:[^,]*]],
// FAULT: [[WRITE]]:
// FAULT-NEXT: %[[VALUE:.*]] = load i32, ptr %[[COPY]]
// FAULT-NEXT: store i32 %[[VALUE]],
int last_index(void) {
  int last;
#pragma omp target teams distribute parallel for lastprivate(last) map(last)
  for (int i = 0; i < 9; ++i)
    last = i;
  return last;
}

;--- code.ll
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: define i32 @team(
; CHECK: %[[RAN:.*]] = call i32 @__xteam_ran_last_iteration(i32 %is_last)
; CHECK-NEXT: ret i32 %[[RAN]]
define i32 @team(ptr %flag) {
  call void @__kmpc_distribute_static_init_4(ptr null, i32 0, i32 91, ptr %flag, ptr null, ptr null, ptr null, i32 1, i32 1)
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @region, ptr null, ptr null, i64 0, i32 0)
  %is_last = load i32, ptr %flag
  ret i32 %is_last
}

; CHECK-LABEL: define void @region(
; CHECK: call i32 @__xteam_note_last_iteration(i32 %is_last)
define void @region(ptr %thread, ptr %bound) {
  %flag = alloca i32
  call void @__kmpc_for_static_init_4(ptr null, i32 0, i32 33, ptr %flag, ptr null, ptr null, ptr null, i32 1, i32 1)
  %is_last = load i32, ptr %flag
  ret void
}

declare void @__kmpc_distribute_static_init_4(ptr, i32, i32, ptr, ptr, ptr, ptr, i32, i32)
declare void @__kmpc_for_static_init_4(ptr, i32, i32, ptr, ptr, ptr, ptr, i32, i32)
declare void @__kmpc_parallel_60(ptr, i32, i32, i32, i32, ptr, ptr, ptr, i64, i32)

!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}
