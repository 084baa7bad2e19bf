; A barrier goes if it orders no accesses. Only the one between a team's store
; and the region that reads it stays.

; RUN: %with_main_thread | %fuse \
; RUN:   | FileCheck %s --implicit-check-not='call void @__xteam_group_sync'
; RUN: %with_main_thread | env XTEAM_DISABLE=drop-barriers %fuse \
; RUN:   | FileCheck %s --check-prefix=OFF

; CHECK: define {{.*}} @kernel_xteam_
; CHECK: store i32 42, ptr %in
; CHECK: call void @__xteam_group_sync(i32 0)
; CHECK: load i32, ptr %in

; OFF: call void @__xteam_group_sync(i32 0)
; OFF: store i32 42, ptr %in

define internal void @team(ptr %out, ptr %in, i64 %n) {
  store i32 42, ptr %in
  call void @parallel(ptr @region, ptr %out, ptr %in, i64 %n)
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
