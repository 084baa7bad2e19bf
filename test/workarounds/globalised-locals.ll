; OpenMPOpt moves globalised variables to shared memory or to the stack whatever
; their size, even if no GPU has that much of either.

; RUN: split-file %s %t
; RUN: clang -fopenmp --offload-arch=sm_90 --offload-device-only -nogpulib \
; RUN:   -nogpuinc -O1 -S -emit-llvm %t/fault.c -o - \
; RUN:   | FileCheck %s --check-prefix=FAULT
; RUN: %opt -passes=xteam-globalised-locals -S %t/locals.ll | FileCheck %s

;--- fault.c
void use(__attribute__((noescape)) char *);

// FAULT: addrspace(3) global [1048576 x i8]
void of_a_team(void) {
#pragma omp target
  {
    char large[1 << 20];
#pragma omp parallel
    use(large);
  }
}

// FAULT: alloca [2097152 x i8]
int of_a_thread(int at) {
  volatile char large[2 << 20];
  volatile char *start = &large[0];
  return start[at] = 1;
}
#pragma omp declare target(of_a_thread)

;--- locals.ll
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @sizes(
; CHECK-NEXT: %small = call ptr @__kmpc_alloc_shared(i64 8)
; CHECK-NEXT: %large = call ptr @__xteam_allocate(i64 1048576)
; CHECK-NEXT: call void @__xteam_release(ptr %large, i64 1048576)
; CHECK-NEXT: call void @__kmpc_free_shared(ptr %small, i64 8)
define void @sizes() {
  %small = call ptr @__kmpc_alloc_shared(i64 8)
  %large = call ptr @__kmpc_alloc_shared(i64 1048576)
  call void @__kmpc_free_shared(ptr %large, i64 1048576)
  call void @__kmpc_free_shared(ptr %small, i64 8)
  ret void
}

; OpenMPOpt does not see this function, so the pass places its variable.
; CHECK-LABEL: @recursive(
; CHECK-NEXT: [[OWN:%.+]] = alloca [4 x i8]
; CHECK-NEXT: store i32 1, ptr [[OWN]]
; CHECK-NEXT: call void @recursive()
; CHECK-NEXT: ret void
define void @recursive() {
  %own = call ptr @__kmpc_alloc_shared(i64 4)
  store i32 1, ptr %own
  call void @recursive()
  call void @__kmpc_free_shared(ptr %own, i64 4)
  ret void
}

declare ptr @__kmpc_alloc_shared(i64)
declare void @__kmpc_free_shared(ptr, i64)

!llvm.module.flags = !{!0, !1}
!0 = !{i32 7, !"openmp", i32 51}
!1 = !{i32 7, !"openmp-device", i32 51}
