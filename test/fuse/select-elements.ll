; An update of a small array at a variable index becomes a choice among its
; elements, so that the array leaves the stack.

; RUN: %with_array | %fuse \
; RUN:   | FileCheck %s --implicit-check-not='alloca [3 x i32]'
; RUN: %with_array | env XTEAM_DISABLE=select-elements %fuse \
; RUN:   | FileCheck %s --check-prefix=OFF

; CHECK: define {{.*}} @kernel_xteam_
; CHECK: {{^}}body:
; CHECK-DAG: icmp eq i32 [[KEY:%.+]], 0
; CHECK-DAG: icmp eq i32 [[KEY]], 1
; CHECK-DAG: icmp eq i32 [[KEY]], 2
; CHECK: call i32 @__xteam_reduce_group(

; OFF: define {{.*}} @kernel_xteam_
; OFF: [[COPY:%.+]] = alloca [3 x i32]
; OFF: getelementptr inbounds i32, ptr [[COPY]], i64 %

%item = type [3 x i32]

define internal void @body(i64 %i, ptr %out, ptr %in, i64 %n) {
  %key = call i32 @element(ptr %in, i64 %i)
  %count = getelementptr inbounds i32, ptr %out, i32 %key
  call void @add(ptr %count, i32 1)
  ret void
}
