; A division of the loop's index by an invariant becomes a multiplication. The
; divisor is inverted once, before the loop.

; Blocks would take the quotient for the index of an outer loop.
; RUN: %with_sum | env XTEAM_DISABLE=blocks %fuse \
; RUN:   | FileCheck %s --implicit-check-not=udiv
; RUN: %with_sum | env XTEAM_DISABLE=blocks,divisions %fuse \
; RUN:   | FileCheck %s --check-prefix=OFF --implicit-check-not=@__xteam_divide

; CHECK: define {{.*}} @kernel_xteam_
; CHECK: [[INVERSE:%.+]] = call i64 @__xteam_reciprocal(i64 [[DIVISOR:%.+]])
; CHECK: phi i64
; CHECK: @__xteam_divide(i64 %{{.+}}, i64 [[DIVISOR]], i64 [[INVERSE]],

; OFF: define {{.*}} @kernel_xteam_
; OFF: udiv i32

define internal void @body(i64 %i, ptr %out, ptr %in, i64 %n) {
  %index = trunc i64 %i to i32
  %all = trunc i64 %n to i32
  %columns = lshr i32 %all, 4
  %row = udiv i32 %index, %columns
  call void @add(ptr %out, i32 %row)
  ret void
}
