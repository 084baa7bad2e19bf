; A variable that `target` makes private has one copy, which all threads share.
; In an SPMD kernel, clang puts one on the stack of each thread.

; RUN: rm -rf %t && split-file %s %t
; RUN: clang -fopenmp --offload-arch=sm_90 --offload-device-only -nogpulib -nogpuinc \
; RUN:   -fno-discard-value-names -S -emit-llvm %t/fault.c -o - \
; RUN:   | FileCheck %s --check-prefix=FAULT
; RUN: %opt -passes=xteam-target-variables -S %t/code.ll | FileCheck %s

; Several teams cannot share the variable.
; RUN: sed 's/i32 128, i32 1, i32 1/i32 128, i32 2, i32 2/' %t/code.ll \
; RUN:   | not %opt -passes=xteam-target-variables -disable-output 2>&1 \
; RUN:   | FileCheck %s --check-prefix=REFUSED

;--- fault.c
// FAULT: _kernel_environment = {{.*}} { i8 0, i8 {{[01]}}, i8 2,
// FAULT-LABEL: define {{.*}} ptx_kernel
// FAULT: %[[COPY:count[0-9]*]] = alloca [1 x i32]
// FAULT: call void @{{.*}}_omp_outlined({{.*}}, ptr %[[COPY]])
void tally(void) {
  int count[1] = {0};
#pragma omp target firstprivate(count)
#pragma omp teams distribute parallel for num_teams(1)
  for (int i = 0; i < 9; ++i)
#pragma omp atomic
    ++count[0];
}

;--- code.ll
target triple = "nvptx64-nvidia-cuda"

%Settings = type { i8, i8, i8, i32, i32, i32, i32, i32, i32 }
@kernel_kernel_environment = constant { %Settings, ptr, ptr } {
  %Settings { i8 0, i8 0, i8 2, i32 1, i32 128, i32 1, i32 1, i32 0, i32 0 }, ptr null, ptr null }

; CHECK: @xteam_team_variable = internal addrspace(3) global [4 x i8]
; CHECK: %[[SHARED:.*]] = getelementptr i8, ptr addrspacecast (ptr addrspace(3) @xteam_team_variable to ptr)
; CHECK-NEXT: call void @__xteam_copy_on_first_thread({{.*}} @xteam_team_variable to ptr), {{.*}} %count, i64 4)
; CHECK-NEXT: call void @__xteam_group_sync(
; CHECK-NEXT: call void @kernel_omp_outlined(ptr %[[SHARED]])
; REFUSED: error: in kernel, teams use 'atomic' on a variable that is not mapped
define ptx_kernel void @kernel() "llvm.assume"="ompx_xteam_threads_talk" {
  %count = alloca i32
  call i32 @__kmpc_target_init(ptr @kernel_kernel_environment, ptr null)
  call void @kernel_omp_outlined(ptr %count)
  ret void
}

define internal void @kernel_omp_outlined(ptr %count) {
  %old = atomicrmw add ptr %count, i32 1 monotonic
  call void @use(i32 %old)
  ret void
}

declare void @use(i32)
declare i32 @__kmpc_target_init(ptr, ptr)

!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}
