; Flang leaves maths intrinsics that the NVPTX back end cannot compile, and calls
; of C's maths functions, which no GPU's library has under those names.

; RUN: split-file %s %t
; DEFINE: %{flang} = flang -fc1 -fopenmp -fopenmp-is-target-device -emit-llvm %t/fault.f90
; RUN: %if flang %{ %{flang} -triple nvptx64-nvidia-cuda -o - \
; RUN:   | FileCheck %t/fault.f90 --check-prefixes=CHECK,NVIDIA %}
; RUN: %if flang %{ %{flang} -triple amdgcn-amd-amdhsa -o - | FileCheck %t/fault.f90 %}
; RUN: not --crash llc -mcpu=sm_90 --disable-symbolication %t/input.ll -o /dev/null 2>&1 \
; RUN:   | FileCheck %s --check-prefix=BACKEND
; BACKEND: Cannot select: {{.*}} fsin
; RUN: %opt -passes=xteam-flang-maths -xteam-maths-library=%t/library.ll -S %t/input.ll \
; RUN:   | FileCheck %t/input.ll
; RUN: %opt -passes=xteam-flang-maths -mtriple=amdgcn-amd-amdhsa -S %t/input.ll \
; RUN:   | FileCheck %t/input.ll --check-prefix=AMD

;--- fault.f90
! NVIDIA: call {{.*}} @llvm.sin.f32(
! CHECK:  call {{.*}} @hypotf(
subroutine wave(x, y)
  !$omp declare target
  real :: x, y
  x = hypot(sin(x), y)
end subroutine

;--- library.ll
define float @__nv_sinf(float %x) {
  ret float %x
}

;--- input.ll
target triple = "nvptx64-nvidia-cuda"

; CHECK:      call float @__nv_sinf(float %x)
; CHECK-NEXT: call float @__nv_hypotf(float %sine, float %y)
; CHECK:      define internal float @__nv_sinf(
; AMD:        call float @llvm.sin.f32(float %x)
; AMD-NEXT:   call float @__ocml_hypot_f32(float %sine, float %y)
define float @wave(float %x, float %y) {
  %sine = call float @llvm.sin.f32(float %x)
  %length = call float @hypotf(float %sine, float %y)
  ret float %length
}

declare float @hypotf(float, float)

!llvm.ident = !{!0}
!0 = !{!"flang version 22"}
