; Flang drops the `ordered` clause of a loop on a GPU. It emits a plain static
; loop, in which nothing makes the ordered regions wait for their turn.

; RUN: split-file %s %t
; RUN: %if flang %{ flang -fc1 -triple nvptx64-nvidia-cuda -fopenmp \
; RUN:   -fopenmp-is-target-device -emit-llvm %t/fault.f90 -o - \
; RUN:   | FileCheck %t/fault.f90 --implicit-check-not=__kmpc_dispatch %}
; RUN: not %opt -passes=xteam-flang-ordered -disable-output %t/input.ll 2>&1 \
; RUN:   | FileCheck %t/input.ll --implicit-check-not=omp_outlined

;--- fault.f90
! CHECK: call void @__kmpc_for_static_loop_4u(
! CHECK: call void @__kmpc_ordered(
subroutine keep_last(last)
  integer :: last, i
  !$omp target parallel do ordered map(last)
  do i = 1, 99
    !$omp ordered
    last = i
    !$omp end ordered
  end do
end subroutine

;--- input.ll
target triple = "nvptx64-nvidia-cuda"

; CHECK: error: {{.*}} kernel..omp_par {{.*}} drops the 'ordered' clause
define void @kernel..omp_par() {
  call void @__kmpc_ordered(ptr null, i32 0)
  ret void
}

; Clang's loops keep their order.
define void @kernel_omp_outlined() {
  call void @__kmpc_ordered(ptr null, i32 0)
  ret void
}

declare void @__kmpc_ordered(ptr, i32)

!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}
