; A loop that asks for its thread's number follows its schedule. A thread takes
; 77 consecutive iterations, and then jumps to its next chunk.

; RUN: %with_own_loop | %fuse | FileCheck %s
; RUN: %with_own_loop | %print | FileCheck %s --check-prefix=PLAN

; CHECK: define {{.*}} @kernel_xteam_
; CHECK: [[THREAD:%.+]] = call i32 @__xteam_group_rank(i32 0)
; CHECK-COUNT-2: call i64 @__xteam_chunk_start(i64 %{{[^,]+}}, i64 77,
; CHECK: [[LEFT:%.+]] = phi i64 [ 77,
; CHECK: [[FEWER:%.+]] = add i64 [[LEFT]], -1
; CHECK: [[JUMPS:%.+]] = icmp eq i64 [[FEWER]], 0
; CHECK: select i1 [[JUMPS]], i64 %{{.+}}, i64 1{{$}}
; CHECK: add i32 {{.*}}[[THREAD]]

; PLAN: loop: over=grid {{.*}} thread-chunk=77
; PLAN: facts: {{.*}} observer=(calls 'omp_get_thread_num')

define internal void @loop(ptr %out, ptr %in, i64 %n) {
  call void @distribute_for(ptr %out, ptr %in, i64 %n, i32 77)
  ret void
}

define internal void @body(i64 %i, ptr %out, ptr %in, i64 %n) {
  %thread = call i32 @omp_get_thread_num()
  call void @add(ptr %out, i32 %thread)
  ret void
}

declare i32 @omp_get_thread_num()
