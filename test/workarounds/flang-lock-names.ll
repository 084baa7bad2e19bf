; Flang puts dots in the names of the locks of critical sections, and the NVPTX
; back end prints them as they are. PTX allows no dot in a name.

; RUN: split-file %s %t
; RUN: %if flang %{ flang -fc1 -triple nvptx64-nvidia-cuda -fopenmp \
; RUN:   -fopenmp-is-target-device -target-cpu sm_90 -S %t/fault.f90 -o - \
; RUN:   | FileCheck %t/fault.f90 %}
; RUN: %opt -passes=xteam-flang-lock-names -S %t/input.ll | FileCheck %t/input.ll

;--- fault.f90
! CHECK: .global {{.*}} .gomp_critical_user_tally.var[
subroutine count_one(total)
  !$omp declare target
  integer :: total
  !$omp critical(tally)
  total = total + 1
  !$omp end critical(tally)
end subroutine

;--- input.ll
target triple = "nvptx64-nvidia-cuda"

; CHECK: @"_gomp_critical_user_tally$var" = common global
@.gomp_critical_user_tally.var = common global [8 x i32] zeroinitializer

!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}
