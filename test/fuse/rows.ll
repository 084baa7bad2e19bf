; Each iteration of a `distribute` loop around a parallel loop goes to a group,
; whose width is chosen at run time. The group's lanes share the inner loop.

; RUN: %with_teams | env XTEAM_DISABLE=split-rows,tiles %fuse \
; RUN:   | FileCheck %s --implicit-check-not=@__kmpc
; RUN: %with_teams | %print | FileCheck %s --check-prefix=PLAN

; CHECK: define {{.*}} @kernel_xteam_
; CHECK: [[CHOSEN:%.+]] = call i32 @__xteam_row_width(
; CHECK: [[WIDTH:%.+]] = phi i32 [ [[CHOSEN]],
; CHECK: call i64 @__xteam_row(
; CHECK-DAG: [[LANE:%.+]] = call i32 @__xteam_{{group_rank|rank_in_row}}(i32 [[WIDTH]])
; CHECK-DAG: [[LANES:%.+]] = call i32 @__xteam_group_size(i32 [[WIDTH]])
; CHECK: [[J:%.+]] = phi i32 [ [[LANE]],
; CHECK: icmp ult i32 [[J]], 500
; CHECK: add i32 [[J]], [[LANES]]
; CHECK: store i32 42
; CHECK: call void @__xteam_group_sync(i32 [[WIDTH]])

; PLAN: loop: over=teams
; PLAN: loop: over=lanes extents=500
; PLAN: mapping: group-per-team

define internal void @row(i64 %i, ptr %out, ptr %in, i64 %n) {
  %start = mul nuw nsw i64 %i, 500
  %row = getelementptr inbounds i32, ptr %out, i64 %start
  call void @parallel(ptr @region, ptr %row, ptr %in, i64 500)
  ret void
}

define internal void @region(ptr %0, ptr %1, ptr %out, ptr %in, i64 %n) {
  call void @for(ptr %out, ptr %in, i64 %n)
  ret void
}

define internal void @body(i64 %i, ptr %out, ptr %in, i64 %n) {
  %to = getelementptr inbounds i32, ptr %out, i64 %i
  store i32 42, ptr %to
  ret void
}
