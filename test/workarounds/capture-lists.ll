; In an SPMD kernel, clang hands the runtime a list of captured variables and a
; region with a parameter for each, but nothing that unpacks the list. The runtime
; cannot make a call of every such type.

; RUN: rm -rf %t && split-file %s %t
; RUN: clang -fopenmp --offload-arch=sm_90 --offload-device-only -nogpulib -nogpuinc \
; RUN:   -fno-discard-value-names -S -emit-llvm %t/fault.c -o - \
; RUN:   | FileCheck %s --check-prefix=FAULT
; RUN: %opt -passes=xteam-capture-lists -S %t/code.ll | FileCheck %s

;--- fault.c
// FAULT: call void @__kmpc_parallel_60({{.*}}, ptr @[[REGION:[^,]*]], ptr null, ptr %{{[^,]*}}, i64 3,
// FAULT: define internal void @[[REGION]]({{.*}} %a, {{.*}} %b, {{.*}} %c)
void add(int *a, int b, int c) {
#pragma omp target parallel map(a[0 : 1]) num_threads(1)
  *a = b + c;
}

;--- code.ll
target triple = "nvptx64-nvidia-cuda"

; CHECK: call void @__kmpc_parallel_60({{.*}}, ptr @region.from.list, ptr null, ptr %list, i64 2, i32 2)
define void @team(ptr %list) {
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @region, ptr null, ptr %list, i64 2, i32 0)
  ret void
}

; CHECK: define internal void @region.from.list(ptr %0, ptr %1, ptr %2)
; CHECK: %[[FIRST:.*]] = getelementptr inbounds ptr, ptr %2, i64 0
; CHECK-NEXT: %[[ADDRESS:.*]] = load ptr, ptr %[[FIRST]]
; CHECK-NEXT: %[[SECOND:.*]] = getelementptr inbounds ptr, ptr %2, i64 1
; CHECK-NEXT: %[[WORD:.*]] = load i64, ptr %[[SECOND]]
; CHECK-NEXT: call void @region(ptr %0, ptr %1, ptr %[[ADDRESS]], i64 %[[WORD]])
define internal void @region(ptr %thread, ptr %bound, ptr %address, i64 %word) {
  ret void
}

declare void @__kmpc_parallel_60(ptr, i32, i32, i32, i32, ptr, ptr, ptr, i64, i32)

!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}
