; OpenMPOpt deletes the call of a function that is known to write only through
; its argument, if that argument points to a global.

; RUN: opt -passes=openmp-opt -S %s | FileCheck %s --check-prefix=FAULT
; RUN: %opt -passes=xteam-memory-effects,openmp-opt -S %s | FileCheck %s

; The pass runs before the link's OpenMPOpt.
; RUN: %opt -passes='lto<O2>' -S %s | FileCheck %s --check-prefix=LINK
; LINK: store i32 %value, {{.*}}@total

target triple = "nvptx64-nvidia-cuda"

@total = global i32 0

; CHECK-LABEL: define internal void @set(
; CHECK: store i32 %value
define internal void @set(ptr %to, i32 %value) noinline nounwind willreturn memory(argmem: write) {
  store i32 %value, ptr %to
  ret void
}

; FAULT-LABEL: @kernel(
; FAULT-NEXT: ret void
; CHECK-LABEL: @kernel(
; CHECK-NEXT: call void @set(
define ptx_kernel void @kernel(i32 %value) "kernel" {
  call void @set(ptr @total, i32 %value) memory(argmem: write)
  ret void
}

!llvm.module.flags = !{!0, !1}
!0 = !{i32 7, !"openmp", i32 51}
!1 = !{i32 7, !"openmp-device", i32 51}
