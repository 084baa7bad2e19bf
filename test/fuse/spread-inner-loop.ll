; A serial inner loop that sums a row of memory is spread over the lanes of a
; group. Their parts are reduced before the rest of the row uses the sum.

; RUN: %with_sum | env XTEAM_DISABLE=split-rows %fuse | FileCheck %s
; RUN: %with_sum | env XTEAM_DISABLE=spread-inner-loop %fuse \
; RUN:   | FileCheck %s --check-prefix=OFF --implicit-check-not=@__xteam_row
; RUN: %with_sum | %print | FileCheck %s --check-prefix=PLAN

; CHECK: define {{.*}} @kernel_xteam_
; CHECK: [[WIDTH:%.+]] = phi i32
; CHECK: call i32 @__xteam_rank_in_row(i32 [[WIDTH]])
; CHECK: call i32 @__xteam_reduce_group({{.*}}, i32 [[WIDTH]], i32 1)
; CHECK: mul i32 [[SUM:%[^,]+]], [[SUM]]
; CHECK: "xteam-plan"="shape=rows
; PLAN: mapping: group-per-thread

; OFF: define {{.*}} @kernel_xteam_
; OFF: "xteam-plan"="shape=grid

define internal void @body(i64 %i, ptr %out, ptr %in, i64 %n) {
entry:
  %start = mul nuw nsw i64 %i, 1000
  %row = getelementptr inbounds i32, ptr %in, i64 %start
  br label %test
test:
  %j = phi i64 [ 0, %entry ], [ %next, %step ]
  %sum = phi i32 [ 0, %entry ], [ %new_sum, %step ]
  %more = icmp slt i64 %j, 1000
  br i1 %more, label %step, label %exit
step:
  %value = call i32 @element(ptr %row, i64 %j)
  %new_sum = add i32 %sum, %value
  %next = add nuw nsw i64 %j, 1
  br label %test
exit:
  %square = mul i32 %sum, %sum
  call void @add(ptr %out, i32 %square)
  ret void
}
