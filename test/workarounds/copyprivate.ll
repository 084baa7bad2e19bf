; Clang leaves a `copyprivate` variable on a thread's stack, where the other
; threads of a GPU cannot read it.

; RUN: rm -rf %t && split-file %s %t
; RUN: clang -fopenmp --offload-arch=sm_90 --offload-device-only -nogpulib -nogpuinc \
; RUN:   -fno-discard-value-names -S -emit-llvm %t/fault.c -o - \
; RUN:   | FileCheck %s --check-prefix=FAULT
; RUN: %opt -passes=xteam-copyprivate -S %t/code.ll | FileCheck %s

;--- fault.c
// FAULT: %own = alloca i32
// FAULT: %[[ENTRY:.*]] = getelementptr {{.*}} %[[LIST:.omp.copyprivate.cpr_list]],
// FAULT-NEXT: store ptr %own, ptr %[[ENTRY]]
// FAULT: call void @__kmpc_copyprivate({{.*}}, ptr %[[LIST]],
void broadcast(void) {
#pragma omp target parallel
  {
    int own;
#pragma omp single copyprivate(own)
    own = 1;
  }
}

;--- code.ll
target triple = "nvptx64-nvidia-cuda"

; CHECK: %[[BLOCK:.*]] = call align 4 ptr @__kmpc_alloc_shared(i64 4)
; CHECK-NEXT: store ptr %[[BLOCK]], ptr %list
; CHECK-NEXT: call void @__kmpc_copyprivate(
; CHECK-NEXT: call void @__kmpc_free_shared(ptr %[[BLOCK]], i64 4)
define void @region(i32 %was_single) {
  %own = alloca i32
  %list = alloca ptr
  store ptr %own, ptr %list
  call void @__kmpc_copyprivate(ptr null, i32 0, i64 8, ptr %list, ptr null, i32 %was_single)
  ret void
}

declare void @__kmpc_copyprivate(ptr, i32, i64, ptr, ptr, i32)

!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}
