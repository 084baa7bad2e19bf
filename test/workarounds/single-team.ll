; When a league on the host has one team, libomp takes the threads of the
; enclosing parallel region for the league. A reduction then waits for them, for
; ever unless they reduce too.

; RUN: split-file %s %t
; RUN: clang -fopenmp -frtlib-add-rpath %t/fault.c -o %t/fault
; RUN: env KMP_FORCE_REDUCTION=tree %t/fault | FileCheck %t/fault.c
; RUN: %opt -passes=xteam-single-team -S %t/input.ll | FileCheck %t/input.ll

;--- fault.c
// Both threads reduce, so the program ends. Each sum should be 1.
// CHECK: sums 2 0
int printf(const char *, ...);
int main(void) {
  int sums[2];
#pragma omp parallel for num_threads(2)
  for (int i = 0; i < 2; ++i) {
    int sum = 0;
#pragma omp target teams num_teams(1) reduction(+ : sum)
    sum += 1;
    sums[i] = sum;
  }
  printf("sums %d %d\n", sums[0], sums[1]);
}

;--- input.ll
target triple = "x86_64-unknown-linux-gnu"
@lock = common global [8 x i32] zeroinitializer

define void @start() {
  call void (ptr, i32, ptr, ...) @__kmpc_fork_teams(ptr null, i32 0, ptr @region)
  ret void
}

; CHECK-LABEL: define i32 @region(
; CHECK-NEXT:    [[TEAMS:%.+]] = call i32 @omp_get_num_teams()
; CHECK-NEXT:    [[ALONE:%.+]] = icmp eq i32 [[TEAMS]], 1
; CHECK-NEXT:    br i1 [[ALONE]], label %[[ONE:.+]], label %[[MANY:.+]]
; CHECK:       {{^}}[[ONE]]:
; CHECK-NEXT:    call void @__kmpc_critical(ptr null, i32 0, ptr @lock)
; CHECK:       {{^}}[[MANY]]:
; CHECK-NEXT:    %method = call i32 @__kmpc_reduce_nowait(
; CHECK:         [[METHOD:%.+]] = phi i32 [ 1, %[[ONE]] ], [ %method, %[[MANY]] ]
; CHECK:         call void @__kmpc_end_critical(ptr null, i32 0, ptr @lock)
; CHECK:         call void @__kmpc_end_reduce_nowait(
; CHECK:         ret i32 [[METHOD]]
define i32 @region() {
  %method = call i32 @__kmpc_reduce_nowait(ptr null, i32 0, i32 1, i64 8, ptr null, ptr null, ptr @lock)
  call void @__kmpc_end_reduce_nowait(ptr null, i32 0, ptr @lock)
  ret i32 %method
}

declare void @__kmpc_fork_teams(ptr, i32, ptr, ...)
declare i32 @__kmpc_reduce_nowait(ptr, i32, i32, i64, ptr, ptr, ptr)
declare void @__kmpc_end_reduce_nowait(ptr, i32, ptr)
