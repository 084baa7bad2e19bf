; Where all callers pass a function a pointer to the stack, OpenMPOpt has it
; read in the stack's address space. MemCpyOpt then passes it the global memory
; from which the variable was copied.

; RUN: opt -passes='openmp-opt,function(memcpyopt)' -S %s \
; RUN:   | FileCheck %s --check-prefixes=FAULT,BOTH
; RUN: %opt -passes='openmp-opt,function(memcpyopt)' -S %s \
; RUN:   | FileCheck %s --check-prefixes=CHECK,BOTH

target triple = "nvptx64-nvidia-cuda"

; FAULT: %value = load i32, ptr addrspace(5)
; CHECK: %value = load i32, ptr %cell
define internal i32 @pick(ptr noalias readonly captures(none) %row, i64 %at) {
  %cell = getelementptr i32, ptr %row, i64 %at
  %value = load i32, ptr %cell
  ret i32 %value
}

; BOTH: call i32 @pick(ptr %global,
define ptx_kernel void @kernel(ptr %global, i64 %at, ptr %out) "kernel" {
  %copy = alloca [64 x i32], align 4
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %copy, ptr align 4 %global, i64 256, i1 false)
  %picked = call i32 @pick(ptr %copy, i64 %at)
  store i32 %picked, ptr %out
  ret void
}

!llvm.module.flags = !{!0, !1}
!0 = !{i32 7, !"openmp", i32 51}
!1 = !{i32 7, !"openmp-device", i32 51}
