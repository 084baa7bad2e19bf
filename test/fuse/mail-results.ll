; A kernel that writes nothing but its result may send that to the host's
; mailbox.

; RUN: %with_sum | %fuse | FileCheck %s
; RUN: %with_sum | env XTEAM_DISABLE=mail-results %fuse \
; RUN:   | FileCheck %s --check-prefix=OFF \
; RUN:       --implicit-check-not='mail{{_word|ed}}'

; CHECK: define {{.*}} @kernel_xteam_
; CHECK: call i32 @__xteam_reduce_grid(
; CHECK: call void @__xteam_mail_word({{.*}}%mailbox, i32 0, i64 %
; CHECK: "xteam-plan"="{{.*}} mailed-words=1

; OFF: define {{.*}} @kernel_xteam_
; OFF: store i32 %{{.+}}, ptr %out

define internal void @body(i64 %i, ptr %out, ptr %in, i64 %n) {
  %value = call i32 @element(ptr %in, i64 %i)
  call void @add(ptr %out, i32 %value)
  ret void
}
