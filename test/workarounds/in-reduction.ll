; For `in_reduction` on a target construct, clang asks libomp for a private copy
; of each item. It then ignores the copy, and maps and updates the original,
; which other tasks may be updating too.

; RUN: split-file %s %t
; RUN: clang -fopenmp --offload-arch=gfx90a -nogpulib -nogpuinc --offload-host-only \
; RUN:   -fno-discard-value-names -O1 -S -emit-llvm %t/fault.c -o - | FileCheck %t/fault.c
; RUN: %opt -passes=xteam-in-reduction -S %t/input.ll | FileCheck %t/input.ll

;--- fault.c
// CHECK:     [[COPY:%[^ ]+]] = {{.*}}call ptr @__kmpc_task_reduction_get_th_data(
// CHECK-NOT: [[COPY]]{{[,)]}}
// CHECK:     ret i32 0
int sum;
void add(void) {
#pragma omp target in_reduction(+ : sum) nowait
  sum += 1;
}

;--- input.ll
target triple = "x86_64-unknown-linux-gnu"

; CHECK-LABEL: define void @add(
; CHECK-NEXT:    [[TASK:%.+]] = call ptr @__kmpc_omp_task_alloc(
; CHECK-NEXT:    call void @__kmpc_omp_task_begin_if0(
; CHECK-NEXT:    call i32 @entry(i32 0, ptr [[TASK]])
; CHECK-NEXT:    call void @__kmpc_omp_task_complete_if0(
; CHECK-NEXT:    ret void
define void @add() {
  %task = call ptr @__kmpc_omp_target_task_alloc(ptr null, i32 0, i32 1, i64 64, i64 8, ptr @entry, i64 -1)
  call i32 @__kmpc_omp_task(ptr null, i32 0, ptr %task)
  ret void
}
define i32 @entry(i32 %thread, ptr %task) {
  call void @.omp_outlined.(i32 %thread, ptr %task)
  ret i32 0
}

; CHECK-LABEL: define void @.omp_outlined.(
; CHECK-NEXT:    call void @__kmpc_critical(ptr null, i32 %thread, ptr [[LOCK:@.+]])
; CHECK-NEXT:    call void @__omp_offloading_add(ptr %sum)
; CHECK-NEXT:    call void @__kmpc_end_critical(ptr null, i32 %thread, ptr [[LOCK]])
define void @.omp_outlined.(i32 %thread, ptr %sum) {
  %copy = call ptr @__kmpc_task_reduction_get_th_data(i32 %thread, ptr null, ptr %sum)
  call void @__omp_offloading_add(ptr %sum)
  ret void
}

declare void @__omp_offloading_add(ptr)
declare ptr @__kmpc_omp_target_task_alloc(ptr, i32, i32, i64, i64, ptr, i64)
declare i32 @__kmpc_omp_task(ptr, i32, ptr)
declare ptr @__kmpc_task_reduction_get_th_data(i32, ptr, ptr)
