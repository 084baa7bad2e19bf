; libomp aborts when a team on the host creates a task outside any parallel
; region, unless the team has one thread.

; RUN: split-file %s %t
; RUN: clang -fopenmp -frtlib-add-rpath %t/fault.c -o %t/fault
; RUN: env KMP_TEAMS_THREAD_LIMIT=8 OMP_NUM_THREADS=3 not --crash %t/fault 2>&1 \
; RUN:   | FileCheck %t/fault.c
; RUN: %opt -passes=xteam-tasks-in-teams -S %t/input.ll | FileCheck %t/input.ll

;--- fault.c
// CHECK: Assertion failure at kmp_tasking.cpp
// With one pass, the abort would depend on timing.
int main(void) {
  for (int pass = 0; pass < 2; ++pass) {
#pragma omp teams distribute num_teams(2) thread_limit(3)
    for (int i = 0; i < 4; ++i) {
#pragma omp task
      ;
    }
  }
}

;--- input.ll
target triple = "x86_64-unknown-linux-gnu"

; CHECK-LABEL: define void @start(
; CHECK-NEXT:    call void @__kmpc_push_num_teams(ptr null, i32 0, i32 2, i32 1)
; CHECK-NEXT:    @__kmpc_fork_teams({{.*}} @with_task)
; CHECK:         call void @__kmpc_push_num_teams(ptr null, i32 %{{.+}}, i32 0, i32 1)
; CHECK-NEXT:    @__kmpc_fork_teams({{.*}} @with_task)
; CHECK-NEXT:    @__kmpc_fork_teams({{.*}} @without_task)
define void @start() {
  call void @__kmpc_push_num_teams(ptr null, i32 0, i32 2, i32 3)
  call void (ptr, i32, ptr, ...) @__kmpc_fork_teams(ptr null, i32 0, ptr @with_task)
  call void (ptr, i32, ptr, ...) @__kmpc_fork_teams(ptr null, i32 0, ptr @with_task)
  call void (ptr, i32, ptr, ...) @__kmpc_fork_teams(ptr null, i32 0, ptr @without_task)
  ret void
}
define void @with_task() {
  call ptr @__kmpc_omp_task_alloc(ptr null, i32 0, i32 1, i64 40, i64 0, ptr null)
  ret void
}
define void @without_task() {
  ret void
}

declare void @__kmpc_push_num_teams(ptr, i32, i32, i32)
declare void @__kmpc_fork_teams(ptr, i32, ptr, ...)
declare ptr @__kmpc_omp_task_alloc(ptr, i32, i32, i64, i64, ptr)
