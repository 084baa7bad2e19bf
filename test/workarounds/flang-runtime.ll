; Flang's device code calls the Fortran runtime even when it is optimised, and
; LLVM's packages lack that runtime for GPUs.

; RUN: split-file %s %t
; RUN: %if flang %{ flang -fc1 -triple nvptx64-nvidia-cuda -fopenmp \
; RUN:   -fopenmp-is-target-device -O2 -emit-llvm %t/fault.f90 -o - \
; RUN:   | FileCheck %t/fault.f90 %}
; RUN: %if flang %{ find "$(clang -print-resource-dir)/../.." -name 'libflang_rt*' \
; RUN:   | FileCheck %s --check-prefix=FILES --implicit-check-not='{{nvptx|amdgcn}}' %}
; FILES: libflang_rt.runtime
; RUN: not %opt -passes=xteam-flang-runtime -disable-output %t/input.ll 2>&1 \
; RUN:   | FileCheck %t/input.ll --implicit-check-not=Unused

;--- fault.f90
! CHECK: call {{.*}} @_FortranAModReal4(
subroutine wrap(x, period)
  !$omp declare target
  real :: x, period
  x = mod(x, period)
end subroutine

;--- input.ll
target triple = "nvptx64-nvidia-cuda"

; CHECK: error: the device code in 'wrap' needs _FortranAModReal4 from the Fortran runtime
define float @wrap(float %x, float %period) {
  %rest = call float @_FortranAModReal4(float %x, float %period)
  ret float %rest
}

declare float @_FortranAModReal4(float, float)
declare void @_FortranAUnused()

!llvm.ident = !{!0}
!0 = !{!"flang version 22"}
