; Flang's loop is a runtime call that takes the body as a callback. It becomes a
; loop over the grid, with the body inlined.

; RUN: %with_own_loop | %fuse \
; RUN:   | FileCheck %s --implicit-check-not='{{@__kmpc|@callback}}'
; RUN: %with_own_loop | %print | FileCheck %s --check-prefix=PLAN

; CHECK: define {{.*}} @kernel_xteam_
; CHECK-DAG: call i32 @__xteam_team_rank()
; CHECK-DAG: call i32 @__xteam_team_count()
; CHECK: icmp ult i64 %{{.+}}, 4321
; CHECK: add i32

; PLAN: loop: over=grid extents=4321{{$}}
; PLAN: mapping: grid{{$}}

define internal void @loop(ptr %out, ptr %in, i64 %n) {
  call void @__kmpc_distribute_for_static_loop_4u(ptr null, ptr @callback, ptr %out, i32 4321, i32 0, i32 0, i32 0, i8 0)
  ret void
}

define internal void @callback(i32 %i, ptr %sum) {
  call void @add(ptr %sum, i32 %i)
  ret void
}

declare void @body(i64, ptr, ptr, i64)
