; Each thread gets its own copy of a globalised variable that only the team's
; code writes. The loop then sees the value itself.

; RUN: %with_main_thread | %fuse | FileCheck %s --implicit-check-not=@__kmpc
; RUN: %with_main_thread | %print | FileCheck %s --check-prefix=PLAN

; CHECK: define {{.*}} @kernel_xteam_
; CHECK-NOT: = load
; CHECK: store i32 42, ptr %to

; PLAN: mapping: grid-with-team-code

define internal void @team(ptr %out, ptr %in, i64 %n) {
  %variable = call ptr @__kmpc_alloc_shared(i64 4)
  store i32 42, ptr %variable
  call void @parallel(ptr @region, ptr %out, ptr %variable, i64 %n)
  call void @__kmpc_free_shared(ptr %variable, i64 4)
  ret void
}

define internal void @region(ptr %0, ptr %1, ptr %out, ptr %in, i64 %n) {
  call void @distribute_for(ptr %out, ptr %in, i64 %n, i32 0)
  ret void
}

define internal void @body(i64 %i, ptr %out, ptr %in, i64 %n) {
  %value = load i32, ptr %in
  %to = getelementptr inbounds i32, ptr %out, i64 %i
  store i32 %value, ptr %to
  ret void
}

declare ptr @__kmpc_alloc_shared(i64)
declare void @__kmpc_free_shared(ptr, i64)
