; Clang's loop steps an index between bounds that a runtime call sets. The call
; goes, and the loop runs over the whole range, spread over the grid.

; RUN: %with_main_thread | %fuse | FileCheck %s --implicit-check-not=@__kmpc
; RUN: %with_main_thread | %print | FileCheck %s --check-prefix=PLAN

; CHECK: define {{.*}} @kernel_xteam_
; CHECK-DAG: call i32 @__xteam_team_rank()
; CHECK-DAG: call i32 @__xteam_team_count()
; CHECK: icmp ult i64 %{{.+}}, 4321
; CHECK: store i64

; PLAN: loop: over=teams extents=4321{{$}}
; PLAN: mapping: thread-per-team

define internal void @team(ptr %out, ptr %in, i64 %n) {
entry:
  %last = alloca i32
  %lower = alloca i64
  %upper = alloca i64
  %stride = alloca i64
  %index = alloca i64
  store i64 0, ptr %lower
  store i64 4320, ptr %upper
  call void @__kmpc_distribute_static_init_8(ptr null, i32 0, i32 92, ptr %last, ptr %lower, ptr %upper, ptr %stride, i64 1, i64 1)
  %first = load i64, ptr %lower
  store i64 %first, ptr %index
  br label %test
test:
  %i = load i64, ptr %index
  %bound = load i64, ptr %upper
  %more = icmp sle i64 %i, %bound
  br i1 %more, label %iteration, label %exit
iteration:
  %current = load i64, ptr %index
  call void @body(i64 %current, ptr %out, ptr %in, i64 %n)
  %old = load i64, ptr %index
  %next = add nsw i64 %old, 1
  store i64 %next, ptr %index
  br label %test
exit:
  call void @__kmpc_distribute_static_fini(ptr null, i32 0)
  ret void
}

define internal void @body(i64 %i, ptr %out, ptr %in, i64 %n) {
  %to = getelementptr inbounds i64, ptr %out, i64 %i
  store i64 %i, ptr %to
  ret void
}

declare void @__kmpc_distribute_static_init_8(ptr, i32, i32, ptr, ptr, ptr, ptr, i64, i64)
declare void @__kmpc_distribute_static_fini(ptr, i32)
