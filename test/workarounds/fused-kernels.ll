; OpenMPOpt analyses even a kernel that has no OpenMP left, in time that grows
; faster than the kernel. This checks only whether it works on such a kernel,
; which shows in a load that it folds.

; RUN: opt -passes=openmp-opt -S %s | FileCheck %s --check-prefix=FAULT
; RUN: %opt -passes=openmp-opt -S %s | FileCheck %s --implicit-check-not=optnone
; RUN: %opt -passes=openmp-opt-cgscc -S %s | FileCheck %s --check-prefix=CYCLE

target triple = "nvptx64-nvidia-cuda"

; FAULT-LABEL: @fused(
; FAULT: store i32 7, ptr %out
; CHECK-LABEL: @fused(
; CHECK: store i32 %value, ptr %out
; CYCLE-LABEL: @fused(
; CYCLE-NOT: addrspacecast
; CYCLE: store i32 %value, ptr %out
define ptx_kernel void @fused(ptr %out) "kernel" "xteam-plan"="shape=flat" {
  %local = alloca i32
  store i32 7, ptr %local
  %value = load i32, ptr %local
  store i32 %value, ptr %out
  ret void
}

; CHECK-LABEL: @fused_with_openmp(
; CHECK: store i32 8, ptr %out
define ptx_kernel void @fused_with_openmp(ptr %out) "kernel" "xteam-plan"="shape=flat" {
  %local = alloca i32
  store i32 8, ptr %local
  %value = load i32, ptr %local
  store i32 %value, ptr %out
  call void @__kmpc_flush(ptr null)
  ret void
}

declare void @__kmpc_flush(ptr)

!llvm.module.flags = !{!0, !1}
!0 = !{i32 7, !"openmp", i32 51}
!1 = !{i32 7, !"openmp-device", i32 51}
