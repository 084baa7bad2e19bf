; A loop that only adds to a sum cannot tell which thread runs an iteration, so
; it does not get the chunks that its schedule asks for.

; RUN: %with_own_loop | %fuse \
; RUN:   | FileCheck %s --implicit-check-not=@__xteam_chunk_start
; RUN: %with_own_loop | env XTEAM_DISABLE=drop-schedules %fuse \
; RUN:   | FileCheck %s --check-prefix=OFF

; CHECK: define {{.*}} @kernel_xteam_

; OFF: define {{.*}} @kernel_xteam_
; OFF: @__xteam_chunk_start(i64 %{{[^,]+}}, i64 77,

define internal void @loop(ptr %out, ptr %in, i64 %n) {
  call void @distribute_for(ptr %out, ptr %in, i64 %n, i32 77)
  ret void
}

define internal void @body(i64 %i, ptr %out, ptr %in, i64 %n) {
  %value = call i32 @element(ptr %in, i64 %i)
  call void @add(ptr %out, i32 %value)
  ret void
}
