; A generic kernel that reaches a team operation is an error, because only its
; main thread would arrive. SPMD kernels and other generic kernels are accepted.

; RUN: not %opt -passes=xteam-check-team-calls -S %s -o %t 2>&1 \
; RUN:   | FileCheck %s --implicit-check-not=error:

target triple = "nvptx64-nvidia-cuda"

%Configuration = type { i8, i8, i8, i32, i32, i32, i32, i32, i32 }
@generic = constant { %Configuration, ptr, ptr } { %Configuration { i8 1, i8 0, i8 1, i32 1, i32 128, i32 0, i32 0, i32 0, i32 0 }, ptr null, ptr null }
@spmd = constant { %Configuration, ptr, ptr } { %Configuration { i8 0, i8 0, i8 2, i32 1, i32 128, i32 0, i32 0, i32 0, i32 0 }, ptr null, ptr null }

declare void @_ZN5xteam6detail9sync_teamEv()

define void @team_operation() {
  call void @_ZN5xteam6detail9sync_teamEv()
  ret void
}

; CHECK: error: {{.*}} need all threads of a team, but main_thread has code outside 'parallel'
define ptx_kernel void @main_thread(ptr %launch) {
  call i32 @__kmpc_target_init(ptr @generic, ptr %launch)
  call void @team_operation()
  ret void
}

define ptx_kernel void @all_threads(ptr %launch) {
  call i32 @__kmpc_target_init(ptr @spmd, ptr %launch)
  call void @team_operation()
  ret void
}

define ptx_kernel void @no_operation(ptr %launch) {
  call i32 @__kmpc_target_init(ptr @generic, ptr %launch)
  ret void
}

declare i32 @__kmpc_target_init(ptr, ptr)
