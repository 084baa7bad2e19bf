; The old value of a result may come as an argument of the launch, in place of a
; read from the device's memory.

; RUN: %with_sum | %fuse | FileCheck %s
; RUN: %with_sum | env XTEAM_DISABLE=carry-results %fuse \
; RUN:   | FileCheck %s --check-prefix=OFF --implicit-check-not=carried

; CHECK: define {{.*}} @kernel_xteam_{{.*}}, i64 %carried0)
; CHECK: [[CARRIED:%.+]] = trunc i64 %carried0 to i32
; CHECK: call i32 @__xteam_reduce_grid(
; CHECK: [[OLD:%.+]] = phi i32 {{.*}}[ [[CARRIED]],
; CHECK: add i32 [[OLD]],
; CHECK: "xteam-plan"="{{.*}} carried-words=1 {{.*}} argument=result,0,0,4,

; OFF: define {{.*}} @kernel_xteam_
; OFF: [[OLD:%.+]] = load i32, ptr %out
; OFF: add i32 [[OLD]],

define internal void @body(i64 %i, ptr %out, ptr %in, i64 %n) {
  %value = call i32 @element(ptr %in, i64 %i)
  call void @add(ptr %out, i32 %value)
  ret void
}
