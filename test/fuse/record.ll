; The items are packed into a record, here of three words, which takes one team
; step and one grid step. Only the thread that gets the total merges it.

; RUN: %with_array | %fuse \
; RUN:   | FileCheck %s \
; RUN:       --implicit-check-not='{{@__kmpc|call i32 @__xteam_reduce}}'

; CHECK: define internal void @xteam_combine(
; CHECK-COUNT-3: add i32
; CHECK: ret void

; CHECK: define {{.*}} @kernel_xteam_
; CHECK: call i32 @__xteam_reduce_group({{.*}}, i32 3, {{.*}} @xteam_combine
; CHECK: [[TOTAL:%.+]] = call i32 @__xteam_reduce_grid({{.*}}, i32 3, {{.*}} @xteam_combine, {{.*}}%slots,
; CHECK-NEXT: [[LACKS:%.+]] = icmp eq i32 [[TOTAL]], 0
; CHECK-NEXT: br i1 [[LACKS]], label %{{.+}}, label %[[MERGE:.+]]
; CHECK: {{^}}[[MERGE]]:
; CHECK: store i32 %{{.+}}, ptr %out
; CHECK: "xteam-plan"="{{.*}} team-bytes=12

%item = type [3 x i32]

define internal void @body(i64 %i, ptr %out, ptr %in, i64 %n) {
  %value = call i32 @element(ptr %in, i64 %i)
  call void @add(ptr %out, i32 %value)
  ret void
}
