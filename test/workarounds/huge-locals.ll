; Clang leaves a local variable on the stack even if no GPU's stack can hold it.

; RUN: rm -rf %t && split-file %s %t
; RUN: clang -fopenmp --offload-arch=gfx90a --offload-device-only -nogpulib -nogpuinc \
; RUN:   -S -emit-llvm %t/fault.c -o %t/fault.ll
; RUN: not llc -O0 %t/fault.ll -o %t/fault.s 2>&1 | FileCheck %s --check-prefix=FAULT
; RUN: %opt -passes=xteam-huge-locals -S %t/code.ll | FileCheck %s

;--- fault.c
// FAULT: error: {{.*}}stack frame size ({{[0-9]+}}) exceeds limit
void fill(void) {
#pragma omp target
  {
    volatile struct { char bytes[1 << 20], last; } huge;
    huge.last = 1;
  }
}

;--- code.ll
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: define void @small_stack(
; CHECK-NEXT: %[[BLOCK:.*]] = call align 1 ptr @__kmpc_alloc_shared(i64 200000)
; CHECK-NEXT: store i8 1, ptr %[[BLOCK]]
; CHECK-NEXT: call void @__kmpc_free_shared(ptr %[[BLOCK]], i64 200000)
define void @small_stack() "target-cpu"="gfx90a" {
  %array = alloca [200000 x i8], addrspace(5)
  %generic = addrspacecast ptr addrspace(5) %array to ptr
  store i8 1, ptr %generic
  ret void
}

; CHECK-LABEL: define void @large_stack(
; CHECK-NEXT: %array = alloca [200000 x i8]
; CHECK-NEXT: call align 1 ptr @__kmpc_alloc_shared(i64 300000)
define void @large_stack() "target-cpu"="gfx1100" {
  %array = alloca [200000 x i8], addrspace(5)
  %larger = alloca [300000 x i8], addrspace(5)
  ret void
}

!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}
