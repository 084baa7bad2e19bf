; Flang starts the private copies of `min` and `max` from the largest finite
; number, which then wins over infinite values.

; RUN: split-file %s %t
; RUN: %if flang %{ flang -fc1 -triple nvptx64-nvidia-cuda -fopenmp \
; RUN:   -fopenmp-is-target-device -emit-llvm %t/fault.f90 -o - \
; RUN:   | FileCheck %t/fault.f90 %}
; RUN: %opt -passes=xteam-flang-extremes -S %t/input.ll | FileCheck %t/input.ll

;--- fault.f90
! CHECK-DAG: store float 0x47EFFFFFE0000000,
! CHECK-DAG: store float 0xC7EFFFFFE0000000,
subroutine extremes(x, least, most)
  real :: x, least, most
  !$omp target parallel reduction(min:least) reduction(max:most)
  least = min(least, x)
  most = max(most, x)
  !$omp end target parallel
end subroutine

;--- input.ll
; CHECK-LABEL: define void @extremes(
; CHECK:         store float 0x7FF0000000000000, ptr %least
; CHECK-NEXT:    store float 0xFFF0000000000000, ptr %most
; CHECK-NEXT:    store double 0x7FEFFFFFFFFFFFFF, ptr %finite
; CHECK:         store float 0x47EFFFFFE0000000, ptr %other
define void @extremes(ptr %least, ptr %most, ptr %finite, ptr %other, float %x, double %y) {
omp.reduction.init:
  store float 0x47EFFFFFE0000000, ptr %least
  store float 0xC7EFFFFFE0000000, ptr %most
  store double 0x7FEFFFFFFFFFFFFF, ptr %finite
  br label %body
body:
  store float 0x47EFFFFFE0000000, ptr %other
  call float @llvm.minnum.f32(float %x, float %x)
  call float @llvm.maxnum.f32(float %x, float %x)
  call ninf double @llvm.minnum.f64(double %y, double %y)
  ret void
}

!llvm.ident = !{!0}
!0 = !{!"flang version 22"}
