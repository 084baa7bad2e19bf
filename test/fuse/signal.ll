; The thread that stores the result then tells the host that the kernel's work
; is done.

; RUN: %with_sum | %fuse | FileCheck %s
; RUN: %with_sum | env XTEAM_DISABLE=signal %fuse \
; RUN:   | FileCheck %s --check-prefix=OFF --implicit-check-not=signal

; CHECK: define {{.*}} @kernel_xteam_
; CHECK: store i32 %{{.+}}, ptr %out
; CHECK-NEXT: call void @__xteam_signal_end({{.*}}%mailbox)
; CHECK: "xteam-plan"="{{.*}} signals-end=1

; OFF: define {{.*}} @kernel_xteam_

define internal void @body(i64 %i, ptr %out, ptr %in, i64 %n) {
  %value = call i32 @element(ptr %in, i64 %i)
  call void @add(ptr %out, i32 %value)
  ret void
}
