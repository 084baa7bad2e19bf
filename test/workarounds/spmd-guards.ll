; In a kernel that it makes SPMD, OpenMPOpt leaves each store to thread 0 and
; puts a barrier only after it. So that thread may overwrite a value that the
; others have yet to read.

; RUN: split-file %s %t
; RUN: clang -fopenmp --offload-arch=sm_90 --offload-device-only -nogpulib \
; RUN:   -nogpuinc -O1 -S -emit-llvm %t/fault.c -o - \
; RUN:   | FileCheck %s --check-prefix=FAULT
; RUN: %opt -passes=xteam-spmd-guards,xteam-spmd-guards -S %t/guard.ll \
; RUN:   | FileCheck %s --implicit-check-not='call void @__kmpc_barrier'

; FAULT: load i32, {{.*}}@error
; FAULT-NOT: call {{.*}}barrier
; FAULT: call i32 @__kmpc_get_hardware_thread_id_in_block()
; FAULT-NOT: call {{.*}}barrier
; FAULT: store i32 0, {{.*}}@error
; FAULT: call void @__kmpc_barrier_simple_spmd(

; CHECK: %last = load i32, ptr %error
; CHECK: call void @__kmpc_barrier_simple_spmd(ptr null, i32 %thread)
; CHECK: br i1 %first
; CHECK: store i32 0, ptr %error
; CHECK: call void @__kmpc_barrier_simple_spmd(ptr null, i32 %thread)

;--- fault.c
int error, seen;
#pragma omp declare target(error, seen)

void step(void) {
#pragma omp target
  {
    const int last = error;
    error = 0;
#pragma omp parallel firstprivate(last)
#pragma omp atomic
    seen += last;
  }
}

;--- guard.ll
target triple = "nvptx64-nvidia-cuda"

define i32 @step(ptr %error) {
  %last = load i32, ptr %error
  %thread = call i32 @__kmpc_get_hardware_thread_id_in_block()
  %first = icmp eq i32 %thread, 0
  br i1 %first, label %guarded, label %after
guarded:
  store i32 0, ptr %error
  br label %after
after:
  call void @__kmpc_barrier_simple_spmd(ptr null, i32 %thread)
  ret i32 %last
}

declare i32 @__kmpc_get_hardware_thread_id_in_block()
declare void @__kmpc_barrier_simple_spmd(ptr, i32)
