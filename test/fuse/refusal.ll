; A kernel whose threads write to a variable of their team that is too large for
; shared memory is not fused. A remark says why, and the original stays as it
; was, apart from its attributes.

; RUN: %with_main_thread > %t.ll
; RUN: %fuse -pass-remarks-missed=xteam-reduce %t.ll -o %t.after 2>&1 \
; RUN:   | FileCheck %s
; RUN: opt -passes=globaldce -S %t.ll | grep -v '^attributes' > %t.before
; RUN: grep -v '^attributes' %t.after | diff %t.before -

; CHECK: remark: {{.*}} loop not fused: its threads share 65536 bytes of the team's variables

define internal void @team(ptr %out, ptr %in, i64 %n) {
  %variable = call ptr @__kmpc_alloc_shared(i64 65536)
  call void @parallel(ptr @region, ptr %variable, ptr %in, i64 %n)
  %value = load i32, ptr %variable
  store i32 %value, ptr %out
  call void @__kmpc_free_shared(ptr %variable, i64 65536)
  ret void
}

define internal void @region(ptr %0, ptr %1, ptr %out, ptr %in, i64 %n) {
  call void @distribute_for(ptr %out, ptr %in, i64 %n, i32 0)
  ret void
}

define internal void @body(i64 %i, ptr %out, ptr %in, i64 %n) {
  store i32 1, ptr %out
  ret void
}

declare ptr @__kmpc_alloc_shared(i64)
declare void @__kmpc_free_shared(ptr, i64)
