; A firstprivate item takes its value when the target task is made. For an array
; or a struct, clang puts the original's address in the task's map entries, so
; libomptarget reads it only when the task runs.

; RUN: split-file %s %t
; RUN: env XTEAM_DISABLE=task-copies %cc_sim --offload-arch=sm_90 %t/fault.c -o %t/fault
; RUN: %t/fault | FileCheck %t/fault.c
; RUN: %opt -passes=xteam-task-copies -S %t/input.ll | FileCheck %t/input.ll

;--- fault.c
// The region cannot start before the item has changed.
// CHECK: saw 2
int printf(const char *, ...);
int main(void) {
  int item[4] = {1}, seen = 0, changed = 0;
#pragma omp target nowait depend(out : seen) if (0) map(changed)
  while (!__atomic_load_n(&changed, __ATOMIC_ACQUIRE))
    ;
#pragma omp target nowait depend(inout : seen) firstprivate(item) map(seen)
  seen = item[0];
  item[0] = 2;
  __atomic_store_n(&changed, 1, __ATOMIC_RELEASE);
#pragma omp taskwait
  printf("saw %d\n", seen);
}

;--- input.ll
target triple = "x86_64-unknown-linux-gnu"
@.offload_sizes = constant [1 x i64] [i64 16]
@.offload_maptypes = constant [1 x i64] [i64 161] ; private, to and an argument

; CHECK-LABEL: define void @start(
; CHECK:         %task = call ptr @__kmpc_omp_target_task_alloc(ptr null, i32 0, i32 1, i64 %
; CHECK:         [[COPY:%.+]] = call ptr @llvm.ptrmask
; CHECK:         [[ITEM:%.+]] = load ptr
; CHECK-NEXT:    call void @llvm.memcpy{{.*}}(ptr align 16 [[COPY]], ptr align 1 [[ITEM]],
; CHECK-NEXT:    [[BEGIN:%.+]] = getelementptr {{.*}} %begins, i32 0
; CHECK-NEXT:    store ptr [[COPY]], ptr [[BEGIN]]
; CHECK:         call void @llvm.memcpy{{.*}}(ptr %task, ptr %bases,
define void @start(ptr %item) {
  %bases = alloca [1 x ptr]
  %begins = alloca [1 x ptr]
  %mappers = alloca [1 x ptr]
  store ptr %item, ptr %bases
  store ptr %item, ptr %begins
  %task = call ptr @__kmpc_omp_target_task_alloc(ptr null, i32 0, i32 1, i64 64, i64 8, ptr @entry, i64 -1)
  call void @llvm.memcpy.p0.p0.i64(ptr %task, ptr %bases, i64 8, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %task, ptr %begins, i64 8, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %task, ptr @.offload_sizes, i64 8, i1 false)
  ret void
}
define i32 @entry(i32 %thread, ptr %task) {
  call void @.omp_outlined.(ptr %task)
  ret i32 0
}
define void @.omp_outlined.(ptr %arguments) {
  store ptr @.offload_maptypes, ptr %arguments
  ret void
}

declare ptr @__kmpc_omp_target_task_alloc(ptr, i32, i32, i64, i64, ptr, i64)
