; All threads repeat the code of a team's main thread, but only the first makes
; its store. A barrier stands on each side of it, until the needless ones go.

; RUN: %with_main_thread | env XTEAM_DISABLE=drop-barriers %fuse | FileCheck %s

; CHECK: define {{.*}} @kernel_xteam_
; CHECK: call void @__xteam_group_sync(i32 0)
; CHECK-NEXT: [[RANK:%.+]] = call i32 @__xteam_group_rank(i32 0)
; CHECK-NEXT: [[LEADS:%.+]] = icmp eq i32 [[RANK]], 0
; CHECK-NEXT: br i1 [[LEADS]], label %[[STORE:.+]], label %[[AFTER:.+]]
; CHECK: {{^}}[[STORE]]:
; CHECK-NEXT: store i32 42, ptr %in
; CHECK: {{^}}[[AFTER]]:
; CHECK-NEXT: call void @__xteam_group_sync(i32 0)

define internal void @team(ptr %out, ptr %in, i64 %n) {
  store i32 42, ptr %in
  call void @parallel(ptr @region, ptr %out, ptr %in, i64 %n)
  ret void
}

define internal void @region(ptr %0, ptr %1, ptr %out, ptr %in, i64 %n) {
  call void @distribute_for(ptr %out, ptr %in, i64 %n, i32 0)
  ret void
}

; The loop has no effect, so that it adds no barriers of its own.
define internal void @body(i64 %i, ptr %out, ptr %in, i64 %n) {
  %value = load i32, ptr %in
  ret void
}
