; Flang's generic kernels keep a team's variables on the main thread's stack,
; where workers cannot reach them, and give their parallel regions no wrappers.

; RUN: split-file %s %t
; RUN: %if flang %{ flang -fc1 -triple nvptx64-nvidia-cuda -fopenmp \
; RUN:   -fopenmp-is-target-device -emit-llvm %t/fault.f90 -o - \
; RUN:   | FileCheck %t/fault.f90 --implicit-check-not=__kmpc_alloc_shared %}
; RUN: %opt -passes=xteam-flang-teams -S %t/input.ll | FileCheck %t/input.ll

;--- fault.f90
! CHECK: _exec_mode = {{.*}} i8 1
! CHECK: call void @__kmpc_parallel_60({{.*}}..omp_par, ptr null,
subroutine spread(result)
  integer :: result, seed
  !$omp target map(result)
  seed = 7
  !$omp parallel
  !$omp atomic write
  result = seed
  !$omp end parallel
  !$omp end target
end subroutine

;--- input.ll
target triple = "nvptx64-nvidia-cuda"
%Configuration = type { i8, i8, i8, i32, i32, i32, i32, i32, i32 }
%Environment = type { %Configuration, ptr, ptr }

; The kernel is to stay generic, and to use the runtime's own loop for workers.
; CHECK: @generic_environment = {{.*}} { i8 1, i8 0, i8 1,
@generic_environment = constant %Environment { %Configuration { i8 0, i8 0, i8 1, i32 1, i32 128, i32 0, i32 0, i32 0, i32 0 }, ptr null, ptr null }
@spmd_environment = constant %Environment { %Configuration { i8 0, i8 0, i8 2, i32 1, i32 128, i32 0, i32 0, i32 0, i32 0 }, ptr null, ptr null }
@generic_exec_mode = constant i8 1
@spmd_exec_mode = constant i8 2

; CHECK-LABEL: define void @generic(
; CHECK:         call void @__kmpc_keep_generic()
define void @generic() {
  call i32 @__kmpc_target_init(ptr @generic_environment, ptr null)
  call void @__kmpc_target_deinit()
  ret void
}

; CHECK-LABEL: define void @spmd(
; CHECK-NOT:     call void @__kmpc_keep_generic()
define void @spmd() {
  call i32 @__kmpc_target_init(ptr @spmd_environment, ptr null)
  call void @__kmpc_target_deinit()
  ret void
}

declare i32 @__kmpc_target_init(ptr, ptr)
declare void @__kmpc_target_deinit()

!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}
