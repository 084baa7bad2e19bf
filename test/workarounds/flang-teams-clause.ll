; Where `distribute parallel do` has a reduction clause and `teams` has none,
; flang reduces within each team only. The teams then race for the original.

; RUN: split-file %s %t
; RUN: %if flang %{ flang -fc1 -triple nvptx64-nvidia-cuda -fopenmp \
; RUN:   -fopenmp-is-target-device -emit-llvm %t/fault.f90 -o - \
; RUN:   | FileCheck %t/fault.f90 \
; RUN:     --implicit-check-not=teams_reduce --implicit-check-not=atomicrmw \
; RUN:     --implicit-check-not=cmpxchg %}
; RUN: %opt -passes=xteam-flang-teams-clause -S %t/input.ll | FileCheck %t/input.ll

;--- fault.f90
! CHECK: call i32 @__kmpc_nvptx_parallel_reduce_nowait_v2(
subroutine add_up(total)
  integer :: total, i
  !$omp target teams map(total)
  !$omp distribute parallel do reduction(+:total)
  do i = 1, 99
    total = total + i
  end do
  !$omp end target teams
end subroutine

;--- input.ll
target triple = "nvptx64-nvidia-cuda"
@environment = constant { { i8, i8, i8, i32, i32, i32, i32, i32, i32 }, ptr, ptr } zeroinitializer

define void @kernel() {
  call i32 @__kmpc_target_init(ptr @environment, ptr null)
  call void @teams()
  ret void
}
define internal void @teams() {
  call void @__kmpc_parallel_60(ptr @parallel)
  ret void
}
define internal void @parallel(ptr %original) {
  call void @distribute(ptr %original)
  ret void
}

; CHECK-LABEL: define internal void @distribute(
; CHECK:         store i32 0, ptr [[TEAM:%[0-9]+]]
; CHECK:       merge:
; CHECK:         store i32 %new, ptr [[TEAM]]
; CHECK:         call i32 @__kmpc_nvptx_teams_reduce_nowait_v2(
; CHECK:       merge.teams:
; CHECK-NEXT:    load i32, ptr %original
; CHECK-NEXT:    load i32, ptr [[TEAM]]
; CHECK:         store i32 %new.teams, ptr %original
define internal void @distribute(ptr %original) {
omp.reduction.init:
  %private = alloca i32
  %list = alloca [1 x ptr]
  store i32 0, ptr %private
  br label %loop
loop:
  call void @__kmpc_distribute_for_static_loop_4u()
  store ptr %private, ptr %list
  %method = call i32 @__kmpc_nvptx_parallel_reduce_nowait_v2(ptr null, i64 4, ptr %list, ptr null, ptr null)
  %merges = icmp eq i32 %method, 1
  br i1 %merges, label %merge, label %done
merge:
  %old = load i32, ptr %original
  %part = load i32, ptr %private
  %new = add i32 %old, %part
  store i32 %new, ptr %original
  br label %done
done:
  ret void
}

declare i32 @__kmpc_target_init(ptr, ptr)
declare void @__kmpc_parallel_60(ptr)
declare void @__kmpc_distribute_for_static_loop_4u()
declare i32 @__kmpc_nvptx_parallel_reduce_nowait_v2(ptr, i64, ptr, ptr, ptr)

!llvm.ident = !{!0}
!0 = !{!"flang version 22"}
