; An integer sum may cross the grid by atomics. The tree stays beside them, and
; a flag of the launch chooses.

; RUN: %with_sum | %fuse | FileCheck %s
; RUN: %with_sum | env XTEAM_DISABLE=atomic-finish %fuse \
; RUN:   | FileCheck %s --check-prefix=OFF --implicit-check-not=atomically

; CHECK: define {{.*}} @kernel_xteam_
; CHECK: and i64 %flags, 2{{$}}
; CHECK: call i32 @__xteam_reduce_grid_atomically(
; CHECK: call i32 @__xteam_reduce_grid(
; CHECK: "xteam-plan"="{{.*}} can-finish-atomically=1

; OFF: define {{.*}} @kernel_xteam_
; OFF: call i32 @__xteam_reduce_grid(

define internal void @body(i64 %i, ptr %out, ptr %in, i64 %n) {
  %value = call i32 @element(ptr %in, i64 %i)
  call void @add(ptr %out, i32 %value)
  ret void
}
