; For `teams loop` under a separate `target`, clang gives each team a chunk for
; all its threads. But it opens no parallel region to share the chunk, and runs
; only the chunk's first iteration.

; RUN: rm -rf %t && split-file %s %t
; RUN: clang -fopenmp --offload-arch=sm_90 --offload-device-only -nogpulib -nogpuinc \
; RUN:   -fno-discard-value-names -S -emit-llvm %t/fault.c -o - \
; RUN:   | FileCheck %s --check-prefix=FAULT --implicit-check-not=__kmpc_parallel
; RUN: %opt -passes=xteam-teams-loops -S %t/code.ll | FileCheck %s

;--- fault.c
// FAULT: _kernel_environment = {{.*}} { i8 0, i8 {{[01]}}, i8 2,
// FAULT: %[[THREADS:.*]] = call i32 @__kmpc_get_hardware_num_threads_in_block()
// FAULT: call void @__kmpc_distribute_static_init_4({{.*}}, i32 %[[THREADS]])
void increment(int *values) {
#pragma omp target map(values[0 : 9])
#pragma omp teams loop
  for (int i = 0; i < 9; ++i)
    ++values[i];
}

;--- code.ll
target triple = "nvptx64-nvidia-cuda"

; The kernel becomes generic, so that one thread runs each team's chunks of one.
; CHECK: @kernel_kernel_environment = {{.*}} { i8 1, i8 0, i8 1,
%Settings = type { i8, i8, i8, i32, i32, i32, i32, i32, i32 }
@kernel_kernel_environment = constant { %Settings, ptr, ptr } {
  %Settings { i8 0, i8 0, i8 2, i32 1, i32 128, i32 0, i32 0, i32 0, i32 0 }, ptr null, ptr null }

; CHECK: call void @__kmpc_distribute_static_init_4({{.*}}, i32 1, i32 1)
; CHECK-NEXT: call void @__kmpc_keep_generic()
define ptx_kernel void @kernel(ptr %lower) {
  call i32 @__kmpc_target_init(ptr @kernel_kernel_environment, ptr null)
  %threads = call i32 @__kmpc_get_hardware_num_threads_in_block()
  call void @__kmpc_distribute_static_init_4(ptr null, i32 0, i32 91, ptr null, ptr %lower, ptr null, ptr null, i32 1, i32 %threads)
  call void @__kmpc_target_deinit()
  ret void
}

declare i32 @__kmpc_target_init(ptr, ptr)
declare void @__kmpc_target_deinit()
declare i32 @__kmpc_get_hardware_num_threads_in_block()
declare void @__kmpc_distribute_static_init_4(ptr, i32, i32, ptr, ptr, ptr, ptr, i32, i32)

!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}
