; NVIDIA's linker takes a call through a pointer for recursion if the caller's
; own address is taken, as with a task that runs another. It then cannot size
; the stack.

; RUN: rm -rf %t && split-file %s %t && cd %t
; RUN: %opt -passes=xteam-task-bodies -S task.ll | FileCheck %s

; DEFINE: %{link} = clang --target=nvptx64-nvidia-cuda -march=sm_90 -nogpulib \
; DEFINE:   -Wno-unknown-cuda-version -O0 fault.c
; RUN: %if cuda %{ %{link} 2>&1 | FileCheck %s --check-prefix=FAULT %}
; RUN: %if cuda %{ %{link} -DDIRECT 2>&1 | count 0 %}

; FAULT: Stack size for entry function 'kernel' cannot be statically determined

;--- fault.c
#ifdef DIRECT
#define RUN_TASK(body) body()
#else
#define RUN_TASK(body) (task = body, task())
#endif

void (*volatile task)(void);
static void inner(void) {}
static void outer(void) { RUN_TASK(inner); }
__attribute__((device_kernel)) void kernel(void) { RUN_TASK(outer); }

;--- task.ll
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @spawn(
; CHECK-NEXT: %task = call ptr @__kmpc_omp_task_alloc({{.*}}, ptr null)
; CHECK-NEXT: call i32 @__kmpc_omp_task_with_body(ptr @body, ptr null, i32 0, ptr %task)
; CHECK-NEXT: ret void
define void @spawn() {
  %task = call ptr @__kmpc_omp_task_alloc(ptr null, i32 0, i32 1, i64 40, i64 0, ptr @body)
  call i32 @__kmpc_omp_task(ptr null, i32 0, ptr %task)
  ret void
}

declare i32 @body(i32, ptr)
declare ptr @__kmpc_omp_task_alloc(ptr, i32, i32, i64, i64, ptr)
declare i32 @__kmpc_omp_task(ptr, i32, ptr)

!llvm.module.flags = !{!0, !1}
!0 = !{i32 7, !"openmp", i32 51}
!1 = !{i32 7, !"openmp-device", i32 51}
