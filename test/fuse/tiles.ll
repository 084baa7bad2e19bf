; A thread issues the loads of several iterations before it uses the first. A
; plain loop takes the iterations that are left.

; RUN: %with_sum | %fuse | FileCheck %s
; RUN: %with_sum | env XTEAM_DISABLE=tiles %fuse \
; RUN:   | FileCheck %s --check-prefix=OFF

; CHECK: define {{.*}} @kernel_xteam_
; CHECK: {{^}}tile:
; CHECK-NOT: add i32
; CHECK-COUNT-4: load <4 x i32>
; CHECK: add i32
; CHECK: {{^}}body:
; CHECK: load i32

; OFF: define {{.*}} @kernel_xteam_
; OFF-NOT: = load
; OFF: {{^}}body:
; OFF: = load i32
; OFF-NOT: = load
; OFF: call i32 @__xteam_reduce_group(

define internal void @body(i64 %i, ptr %out, ptr %in, i64 %n) {
  %value = call i32 @element(ptr %in, i64 %i)
  call void @add(ptr %out, i32 %value)
  ret void
}
