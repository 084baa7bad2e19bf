; The runtime's functions are inlined, and a kernel's worker loop calls the
; wrappers of its own regions directly. The loop keeps its call through a pointer
; if the kernel has such a call too.

; RUN: %opt -passes=xteam-inline-openmp -S %s | FileCheck %s

target triple = "nvptx64-nvidia-cuda"

@work = global ptr null

; CHECK-LABEL: define {{.*}}@known(
; CHECK: icmp eq ptr %{{.*}}, @wrapper
; CHECK-NOT: {{call void %|@other_wrapper}}
; CHECK: call void @wrapper(
; CHECK-NOT: {{call void %|@other_wrapper}}
; CHECK: call void @region(
; CHECK-NOT: {{call void %|@other_wrapper}}
define ptx_kernel void @known(ptr %launch) {
  call i32 @__kmpc_target_init(ptr null, ptr %launch)
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @region, ptr @wrapper, ptr null, i64 0, i32 0)
  ret void
}

; CHECK-LABEL: define {{.*}}@unknown(
; CHECK: [[WORK:%.+]] = load ptr, ptr @work
; CHECK-NEXT: call void [[WORK]](
define ptx_kernel void @unknown(ptr %launch, ptr %function) {
  call i32 @__kmpc_target_init(ptr null, ptr %launch)
  call void %function()
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @region, ptr @other_wrapper, ptr null, i64 0, i32 0)
  ret void
}

; CHECK-LABEL: define i32 @__kmpc_target_init(
define i32 @__kmpc_target_init(ptr %environment, ptr %launch) alwaysinline {
  %next = load ptr, ptr @work
  call void %next(i16 0, i32 0)
  ret i32 -1
}

define void @__kmpc_parallel_60(ptr %location, i32 %thread, i32 %if, i32 %threads, i32 %bind, ptr %region, ptr %wrapper, ptr %captures, i64 %count, i32 %strict) alwaysinline {
  call void %region(ptr null, ptr null)
  ret void
}

declare void @region(ptr, ptr)
declare void @wrapper(i16, i32)
declare void @other_wrapper(i16, i32)
