; The printers show a kernel's loops, facts, mapping, items and plan, and one
; also the code after each stage. Neither changes the module. The loop here is a
; collapsed nest of 30 rows and 20 columns.

; RUN: %with_own_loop > %t.ll
; RUN: %print %t.ll | FileCheck %s --match-full-lines
; RUN: %opt -passes='print<xteam-reduce-stages>' -disable-output %t.ll 2>&1 \
; RUN:   | FileCheck %s --check-prefix=STAGES
; RUN: %opt -passes='print<xteam-reduce>,print<xteam-reduce-stages>' \
; RUN:   -S %t.ll -o %t.after
; RUN: opt -S %t.ll | diff - %t.after

; CHECK: kernel kernel:
; CHECK-NEXT: loop: over=grid extents=600/20,20
; CHECK-NEXT: facts: other-effects=none
; CHECK-NEXT: mapping: grid
; CHECK-NEXT: item: 1 x i32 operator=add storage=registers
; CHECK-NEXT: plan: shape=grid team-bytes=4 {{.*}} argument=result,0,0,4,0,0

; STAGES: after recognise:
; STAGES: @xteam.begin(
; STAGES: after prepare:
; STAGES-NOT: @__xteam_reduce_grid(
; STAGES: after items:
; STAGES: @__xteam_reduce_grid(
; STAGES: after results:
; STAGES: @__xteam_mail_word(
; STAGES: after loops:
; STAGES-NOT: @xteam.begin(
; STAGES: plan: shape=grid

define internal void @loop(ptr %out, ptr %in, i64 %n) {
  call void @distribute_for(ptr %out, ptr %in, i64 600, i32 0)
  ret void
}

define internal void @body(i64 %i, ptr %out, ptr %in, i64 %n) {
  %index = trunc i64 %i to i32
  %row = udiv i32 %index, 20
  %column = urem i32 %index, 20
  %product = mul i32 %row, %column
  call void @add(ptr %out, i32 %product)
  ret void
}
