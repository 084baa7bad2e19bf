; OpenMPOpt makes a generic kernel SPMD while it still has the runtime's calls.
; The runtime's functions keep their bodies and can be inlined afterwards.

; RUN: %opt -passes=xteam-generic-kernels -S %s | FileCheck %s

target triple = "nvptx64-nvidia-cuda"

; The third number is the mode: 1 is generic, and 3 is generic made SPMD.
; CHECK: @generic = {{.*}} { i8 0, i8 {{.}}, i8 3,
%Configuration = type { i8, i8, i8, i32, i32, i32, i32, i32, i32 }
@generic = constant { %Configuration, ptr, ptr } { %Configuration { i8 1, i8 0, i8 1, i32 1, i32 128, i32 0, i32 0, i32 0, i32 0 }, ptr null, ptr null }

; CHECK-LABEL: define {{.*}}@kernel(
; CHECK: call void @__kmpc_parallel_60(
define ptx_kernel void @kernel(ptr %launch) "kernel" {
  %role = call i32 @__kmpc_target_init(ptr @generic, ptr %launch)
  %is_main = icmp eq i32 %role, -1
  br i1 %is_main, label %own_code, label %done
own_code:
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @region, ptr @wrapper, ptr null, i64 0, i32 0)
  call void @__kmpc_target_deinit()
  br label %done
done:
  ret void
}

define internal void @region(ptr %thread, ptr %bound) {
  ret void
}

define internal void @wrapper(i16 %level, i32 %thread) {
  ret void
}

; CHECK: Function Attrs: alwaysinline{{$}}
; CHECK-NEXT: define {{.*}}@__kmpc_parallel_60(
; CHECK-NEXT: call void %region(
define internal void @__kmpc_parallel_60(ptr %location, i32 %thread, i32 %if, i32 %threads, i32 %bind, ptr %region, ptr %wrapper, ptr %captures, i64 %count, i32 %strict) alwaysinline {
  call void %region(ptr null, ptr null)
  ret void
}

declare i32 @__kmpc_target_init(ptr, ptr)
declare void @__kmpc_target_deinit()

; In a link, OpenMPOpt converts a kernel only if these two are defined.
define weak i32 @__kmpc_get_hardware_thread_id_in_block() {
  ret i32 0
}

define weak void @__kmpc_barrier_simple_spmd(ptr %location, i32 %thread) {
  ret void
}

!llvm.module.flags = !{!0, !1}
!0 = !{i32 7, !"openmp", i32 51}
!1 = !{i32 7, !"openmp-device", i32 51}
