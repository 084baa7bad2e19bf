; A team that holds much of the heap during a reduction across teams waits for
; its round before it allocates. A team that holds little does not.

; RUN: %opt -passes=xteam-rounds -S %s | FileCheck %s
; RUN: sed 's/i64 1000000/i64 %%bytes/' %s | %opt -passes=xteam-rounds -S | FileCheck %s
; RUN: sed 's/i64 1000000/i64 8/' %s | %opt -passes=xteam-rounds -S \
; RUN:   | FileCheck %s --check-prefix=LITTLE

; LITTLE-NOT: @__xteam_await_round

target triple = "nvptx64-nvidia-cuda"

%Configuration = type { i8, i8, i8, i32, i32, i32, i32, i32, i32 }
@generic = constant { %Configuration, ptr, ptr } { %Configuration { i8 1, i8 0, i8 1, i32 1, i32 128, i32 0, i32 0, i32 0, i32 0 }, ptr null, ptr null }

; CHECK: {{^}}own_code:
; CHECK-NEXT: call void @__xteam_await_round(i32 1024)
; CHECK-NEXT: @__kmpc_alloc_shared(
define ptx_kernel void @kernel(ptr %launch, i64 %bytes) {
  %role = call i32 @__kmpc_target_init(ptr @generic, ptr %launch)
  %is_main = icmp eq i32 %role, -1
  br i1 %is_main, label %own_code, label %done
own_code:
  %item = call ptr @__kmpc_alloc_shared(i64 1000000)
  call void @reduce(ptr %item)
  br label %done
done:
  ret void
}

define internal void @reduce(ptr %list) {
  call i32 @__kmpc_nvptx_teams_reduce_nowait_v2(ptr null, ptr null, i32 1024, i64 8, ptr %list, ptr null, ptr null, ptr null, ptr null, ptr null, ptr null)
  ret void
}

declare i32 @__kmpc_target_init(ptr, ptr)
declare ptr @__kmpc_alloc_shared(i64)
declare i32 @__kmpc_nvptx_teams_reduce_nowait_v2(ptr, ptr, i32, i64, ptr, ptr, ptr, ptr, ptr, ptr, ptr)

!llvm.module.flags = !{!0, !1}
!0 = !{i32 7, !"openmp", i32 51}
!1 = !{i32 7, !"openmp-device", i32 51}
