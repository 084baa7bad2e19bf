; Flang reduces across teams at the end of the only `distribute` loop that uses
; the items. Inside a `do` it does so on every pass, while other teams are still
; in the pass before.

; RUN: split-file %s %t
; RUN: %if flang %{ flang -fc1 -triple nvptx64-nvidia-cuda -fopenmp \
; RUN:   -fopenmp-is-target-device -emit-llvm %t/fault.f90 -o - \
; RUN:   | opt -passes='loop(no-op-loop)' -print-after=no-op-loop -disable-output 2>&1 \
; RUN:   | FileCheck %t/fault.f90 %}
; RUN: %opt -passes=xteam-flang-repeats -S %t/input.ll | FileCheck %t/input.ll

;--- fault.f90
! CHECK:     ; Loop:
! CHECK-NOT: ; Exit blocks
! CHECK:     call i32 @__kmpc_nvptx_teams_reduce_nowait_v2(
subroutine add_up(total)
  integer :: total, pass, i
  !$omp target teams reduction(+:total) map(total)
  do pass = 1, 3
    !$omp distribute
    do i = 1, 99
      total = total + i
    end do
  end do
  !$omp end target teams
end subroutine

;--- input.ll
target triple = "nvptx64-nvidia-cuda"

; The first team gets all iterations in one chunk, and its first thread merges.
; CHECK-LABEL: define i32 @repeated(
; CHECK:         [[ALL:%.+]] = call i32 @llvm.umax.i32(i32 %count, i32 1)
; CHECK-NEXT:    call void @__kmpc_distribute_static_loop_4u({{.*}}, i32 %count, i32 [[ALL]], i8 0)
; CHECK-DAG:     call i32 @omp_get_team_num()
; CHECK-DAG:     call i32 @omp_get_thread_num()
; CHECK-NOT:     teams_reduce
; CHECK:         ret i32
define i32 @repeated(i32 %count, i1 %again) {
  br label %pass
pass:
  call void @__kmpc_distribute_static_loop_4u(ptr null, ptr @body, ptr null, i32 %count, i32 0, i8 0)
  %merges = call i32 @__kmpc_nvptx_teams_reduce_nowait_v2()
  br i1 %again, label %pass, label %done
done:
  ret i32 %merges
}

; CHECK-LABEL: define i32 @once(
; CHECK-NEXT:    call i32 @__kmpc_nvptx_teams_reduce_nowait_v2(
define i32 @once() {
  %merges = call i32 @__kmpc_nvptx_teams_reduce_nowait_v2()
  ret i32 %merges
}

declare void @body(i32, ptr)
declare void @__kmpc_distribute_static_loop_4u(ptr, ptr, ptr, i32, i32, i8)
declare i32 @__kmpc_nvptx_teams_reduce_nowait_v2()

!llvm.ident = !{!0}
!0 = !{!"flang version 22"}
