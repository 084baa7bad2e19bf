; OpenMPOpt takes a value that an earlier call of a function stored for the
; present call's. It then folds the test of a minimum, so the last value wins.

; RUN: opt -passes=openmp-opt -S %s | FileCheck %s --check-prefix=FAULT
; RUN: %opt -passes=openmp-opt -S %s | FileCheck %s --implicit-check-not=freeze

target triple = "nvptx64-nvidia-cuda"

; FAULT-LABEL: define internal void @lower(
; FAULT-NOT: fcmp
; FAULT: store float %x,
; CHECK-LABEL: define internal void @lower(
; CHECK: %keep = fcmp olt float %old, %x
; CHECK: %new = select i1 %keep, float %old, float %x
; CHECK: store float %new,
define internal void @lower(ptr %least, ptr %from) {
  %x = load float, ptr %from
  %old = load float, ptr %least
  %keep = fcmp olt float %old, %x
  %new = select i1 %keep, float %old, float %x
  store float %new, ptr %least
  ret void
}

define ptx_kernel void @kernel(ptr %first, ptr %second) "kernel" {
  %least = alloca float
  store float 0x7FF0000000000000, ptr %least ; Infinity.
  call void @lower(ptr %least, ptr %first)
  call void @lower(ptr %least, ptr %second)
  %result = load float, ptr %least
  store float %result, ptr %first
  ret void
}

!llvm.module.flags = !{!0, !1}
!0 = !{i32 7, !"openmp", i32 51}
!1 = !{i32 7, !"openmp-device", i32 51}
