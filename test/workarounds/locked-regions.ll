; AMD's backend keeps a lane that has taken a lock waiting until all lanes of
; its wave have left the loop that takes it, which they never do. Flang does not
; have the lanes take turns at a `critical` region either.

; RUN: rm -rf %t && split-file %s %t && cd %t
; RUN: llc -mcpu=gfx90a spin.ll -o - | FileCheck %s --check-prefix=FAULT
; RUN: %if flang %{ flang -fc1 -triple amdgcn-amd-amdhsa -fopenmp \
; RUN:   -fopenmp-is-target-device -emit-llvm critical.f90 -o - \
; RUN:   | FileCheck %s --check-prefix=FLANG %}
; RUN: %opt -passes=xteam-locked-regions,xteam-locked-regions -S lock.ll \
; RUN:   | FileCheck %s

;--- spin.ll
target triple = "amdgcn-amd-amdhsa"

; The loop goes on while any lane is left in it, and the release comes after it.
; FAULT: [[LOOP:\.LBB[0-9_]+]]:
; FAULT: global_atomic_swap
; FAULT-NOT: global_store
; FAULT: s_cbranch_execnz [[LOOP]]
; FAULT: global_store_dword
define void @take_and_release(ptr addrspace(1) %lock) {
  br label %take
take:
  %held = atomicrmw xchg ptr addrspace(1) %lock, i32 1 acquire
  %free = icmp eq i32 %held, 0
  br i1 %free, label %release, label %take
release:
  store atomic i32 0, ptr addrspace(1) %lock release, align 4
  ret void
}

;--- critical.f90
! FLANG-LABEL: define {{.*}}@add_(
! FLANG-NOT: br i1
! FLANG: call void @__kmpc_critical(
subroutine add(total)
  !$omp declare target
  integer :: total
  !$omp critical
  total = total + 1
  !$omp end critical
end subroutine

;--- lock.ll
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: @locked(
; CHECK-NEXT: [[LANES:%.+]] = call i64 @__xteam_active_lanes()
; CHECK: {{^}}turn:
; CHECK: call i32 @__xteam_has_turn(i64 %waiting)
; CHECK: br i1 %{{.+}}, label %turn.locked, label %turn.next
; CHECK: {{^}}turn.locked:
; CHECK-NEXT: call void @omp_set_lock(
; CHECK-NEXT: store i32 1, ptr %out
; CHECK-NEXT: call void @omp_unset_lock(
; CHECK: {{^}}turn.next:
; CHECK-NEXT: call void @__xteam_end_turn(i64 [[LANES]])
; CHECK: br i1 %{{.+}}, label %turn, label %turn.done
define void @locked(ptr %lock, ptr %out) {
  call void @omp_set_lock(ptr %lock)
  store i32 1, ptr %out
  call void @omp_unset_lock(ptr %lock)
  ret void
}

; CHECK-LABEL: @critical(
; CHECK: {{^}}turn.locked:
; CHECK-NEXT: call void @__kmpc_critical(
; CHECK-NEXT: call void @__kmpc_end_critical(
define void @critical(ptr %name) {
  call void @__kmpc_critical(ptr null, i32 0, ptr %name)
  call void @__kmpc_end_critical(ptr null, i32 0, ptr %name)
  ret void
}

declare void @omp_set_lock(ptr)
declare void @omp_unset_lock(ptr)
declare void @__kmpc_critical(ptr, i32, ptr)
declare void @__kmpc_end_critical(ptr, i32, ptr)

!llvm.module.flags = !{!0, !1}
!0 = !{i32 7, !"openmp", i32 51}
!1 = !{i32 7, !"openmp-device", i32 51}
