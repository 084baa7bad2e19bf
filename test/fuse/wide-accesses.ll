; A thread reads four consecutive elements with one load, once it has checked
; that the array is aligned.

; RUN: %with_sum | %fuse | FileCheck %s
; RUN: %with_sum | env XTEAM_DISABLE=wide-accesses %fuse \
; RUN:   | FileCheck %s --check-prefix=OFF --implicit-check-not='x i32>'

; CHECK: define {{.*}} @kernel_xteam_
; CHECK: [[ADDRESS:%.+]] = ptrtoint ptr %in to i64
; CHECK: and i64 [[ADDRESS]], 15
; CHECK: load <4 x i32>, ptr %{{.+}}, align 16
; CHECK: "xteam-plan"="{{.*}} run-length=4

; OFF: define {{.*}} @kernel_xteam_
; OFF: "xteam-plan"="{{.*}} run-length=1

define internal void @body(i64 %i, ptr %out, ptr %in, i64 %n) {
  %value = call i32 @element(ptr %in, i64 %i)
  call void @add(ptr %out, i32 %value)
  ret void
}
