; The short loops that merge a small array are unrolled, so that its private
; copies leave the stack.

; RUN: %with_array | %fuse \
; RUN:   | FileCheck %s --implicit-check-not='alloca [3 x i32]'
; RUN: %with_array | env XTEAM_DISABLE=unrolling %fuse \
; RUN:   | FileCheck %s --check-prefix=OFF

; CHECK: define {{.*}} @kernel_xteam_

; OFF: define {{.*}} @kernel_xteam_
; OFF: alloca [3 x i32]
; OFF: phi ptr

%item = type [3 x i32]

define internal void @body(i64 %i, ptr %out, ptr %in, i64 %n) {
  %value = call i32 @element(ptr %in, i64 %i)
  call void @add(ptr %out, i32 %value)
  ret void
}
