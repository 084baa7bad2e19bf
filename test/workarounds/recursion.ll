; OpenMPOpt confuses the activations of a recursive function. It takes the value
; that an inner one returns for the outer one's value of the same name.

; RUN: opt -passes=openmp-opt -S %s | FileCheck %s --check-prefix=FAULT
; RUN: %opt -passes=openmp-opt -S %s | FileCheck %s --implicit-check-not=optnone
; RUN: %opt -passes=openmp-opt-cgscc -S %s | FileCheck %s

target triple = "nvptx64-nvidia-cuda"

; FAULT-LABEL: define internal i32 @count(
; FAULT: call i32 @count(
; FAULT-NEXT: ret i32 %next
; CHECK-LABEL: define internal i32 @count(
; CHECK: %inner = call i32 @count(
; CHECK-NEXT: ret i32 %inner
define internal i32 @count(i32 %limit, i32 %reached) {
  %next = add i32 %reached, 1
  %done = icmp sge i32 %next, %limit
  br i1 %done, label %last, label %deeper
deeper:
  %inner = call i32 @count(i32 %limit, i32 %next)
  ret i32 %inner
last:
  ret i32 %next
}

define ptx_kernel void @kernel(i32 %limit, i32 %start, ptr %out) "kernel" {
  %result = call i32 @count(i32 %limit, i32 %start)
  store i32 %result, ptr %out
  ret void
}

!llvm.module.flags = !{!0, !1}
!0 = !{i32 7, !"openmp", i32 51}
!1 = !{i32 7, !"openmp-device", i32 51}
