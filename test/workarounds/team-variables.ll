; All threads of an SPMD kernel run the code around its parallel region. So each
; has its own copy of a variable that `teams` makes private, which they should share.

; RUN: rm -rf %t && split-file %s %t
; RUN: clang -fopenmp --offload-arch=sm_90 --offload-device-only -nogpulib -nogpuinc \
; RUN:   -fno-discard-value-names -S -emit-llvm %t/fault.c -o - \
; RUN:   | FileCheck %s --check-prefix=FAULT
; RUN: %opt -passes=xteam-team-variables -S %t/code.ll | FileCheck %s

; If the variable is too large to share, the kernel becomes generic.
; RUN: sed 's/1 x i32/5000 x i32/' %t/code.ll | %opt -passes=xteam-team-variables -S \
; RUN:   | FileCheck %s --check-prefix=SERIAL

;--- fault.c
// FAULT: _kernel_environment = {{.*}} { i8 0, i8 {{[01]}}, i8 2,
// FAULT: %count = alloca [1 x i32]
// FAULT: %[[ENTRY:.*]] = getelementptr {{.*}} %captured_vars_addrs,
// FAULT-NEXT: store ptr %count, ptr %[[ENTRY]]
// FAULT: call void @__kmpc_parallel_60({{.*}}, ptr %captured_vars_addrs,
void tally(void) {
  int count[1];
#pragma omp target teams private(count)
#pragma omp parallel
#pragma omp atomic write
  count[0] = 1;
}

;--- code.ll
target triple = "nvptx64-nvidia-cuda"

; SERIAL: @kernel_kernel_environment = {{.*}} { i8 1, i8 0, i8 1,
; SERIAL: store ptr %count, ptr %list
%Settings = type { i8, i8, i8, i32, i32, i32, i32, i32, i32 }
@kernel_kernel_environment = constant { %Settings, ptr, ptr } {
  %Settings { i8 0, i8 0, i8 2, i32 1, i32 128, i32 0, i32 0, i32 0, i32 0 }, ptr null, ptr null }

; CHECK: @xteam_team_variable = internal addrspace(3) global [4 x i8]
; CHECK: %[[SHARED:.*]] = getelementptr i8, ptr addrspacecast (ptr addrspace(3) @xteam_team_variable to ptr)
; CHECK-NEXT: call void @__xteam_copy_on_first_thread({{.*}} @xteam_team_variable to ptr), {{.*}} %count, i64 4)
; CHECK-NEXT: store ptr %[[SHARED]], ptr %list
; CHECK-NEXT: call void @__kmpc_parallel_60(
; CHECK-NEXT: call void @__xteam_copy_on_first_thread({{.*}} %count, {{.*}} @xteam_team_variable to ptr), i64 4)
define ptx_kernel void @kernel() {
  %count = alloca [1 x i32]
  %list = alloca ptr
  call i32 @__kmpc_target_init(ptr @kernel_kernel_environment, ptr null)
  store ptr %count, ptr %list
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @kernel_omp_outlined, ptr null, ptr %list, i64 1, i32 0)
  ret void
}

declare void @kernel_omp_outlined(ptr, ptr, ptr)
declare i32 @__kmpc_target_init(ptr, ptr)
declare void @__kmpc_parallel_60(ptr, i32, i32, i32, i32, ptr, ptr, ptr, i64, i32)

!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}
