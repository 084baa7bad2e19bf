; Flang drops `schedule` and `dist_schedule` from device code, though it keeps
; them in the host's version of the same region.

; RUN: split-file %s %t
; RUN: %if flang %{ flang -fc1 -triple nvptx64-nvidia-cuda -fopenmp \
; RUN:   -fopenmp-is-target-device -emit-llvm %t/fault.f90 -o - \
; RUN:   | FileCheck %t/fault.f90 %}
; RUN: %opt -passes=xteam-flang-schedules -xteam-host-ir=%t/host.ll -S %t/input.ll \
; RUN:   | FileCheck %t/input.ll

;--- fault.f90
! Both chunk sizes are zero.
! CHECK: call void @__kmpc_distribute_for_static_loop_4u({{.*}}, i32 99, i32 %{{[^,]+}}, i32 0, i32 0, i8 0)
subroutine fill(a)
  integer :: a(99), i
  !$omp target teams distribute parallel do dist_schedule(static, 21) schedule(static, 7)
  do i = 1, 99
    a(i) = i
  end do
end subroutine

;--- host.ll
define void @kernel..omp_par() {
  call void @__kmpc_for_static_init_4u(ptr null, i32 0, i32 91, ptr null, ptr null, ptr null, ptr null, i32 1, i32 21)
  call void @__kmpc_for_static_init_4u(ptr null, i32 0, i32 33, ptr null, ptr null, ptr null, ptr null, i32 1, i32 7)
  ret void
}

declare void @__kmpc_for_static_init_4u(ptr, i32, i32, ptr, ptr, ptr, ptr, i32, i32)

;--- input.ll
target triple = "nvptx64-nvidia-cuda"

; CHECK: call void {{.*}} @asks, ptr null, i32 99, i32 32, i32 21, i32 7, i8 0)
; CHECK: call void {{.*}} @cannot_tell, ptr null, i32 99, i32 32, i32 0, i32 0, i8 0)
define void @kernel..omp_par() {
  call void @__kmpc_distribute_for_static_loop_4u(ptr null, ptr @asks, ptr null, i32 99, i32 32, i32 0, i32 0, i8 0)
  call void @__kmpc_distribute_for_static_loop_4u(ptr null, ptr @cannot_tell, ptr null, i32 99, i32 32, i32 0, i32 0, i8 0)
  ret void
}
define void @asks(i32 %index, ptr %variables) {
  call i32 @omp_get_thread_num()
  ret void
}
define void @cannot_tell(i32 %index, ptr %variables) {
  ret void
}

declare void @__kmpc_distribute_for_static_loop_4u(ptr, ptr, ptr, i32, i32, i32, i32, i8)
declare i32 @omp_get_thread_num()

!llvm.ident = !{!0}
!0 = !{!"flang version 22"}
