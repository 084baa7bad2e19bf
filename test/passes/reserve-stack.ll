; An NVIDIA image in which a kernel's stack has no bound gets a constructor with
; a large frame. An image whose stacks all have bounds gets none.

; RUN: %opt -passes=xteam-reserve-stack -S %s | FileCheck %s -D#BYTES=16384+3300
; RUN: sed '/; recursion$/d; s/alloca i8, i32 100/alloca i8, i32 %%count/' %s \
; RUN:   | %opt -passes=xteam-reserve-stack -S | FileCheck %s -D#BYTES=16384
; RUN: sed '/; recursion$/d' %s \
; RUN:   | %opt -passes=xteam-reserve-stack -S | FileCheck %s --check-prefix=BOUNDED

; The frame has the spare bytes of support/Policy.h, each local of known size,
; and 32 more activations of each recursive function.
; CHECK: @llvm.global_ctors = {{.*}} @__xteam_reserve_stack
; CHECK: define {{.*}}@__xteam_reserve_stack(
; CHECK: [[FRAME:%.+]] = alloca [[[#BYTES]] x i8]
; CHECK-NEXT: store volatile ptr [[FRAME]],

; BOUNDED-NOT: @llvm.global_ctors

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @kernel(i32 %count) {
  call void @descend(i32 %count)
  ret void
}

define internal void @descend(i32 %count) {
  %local = alloca i8, i32 100
  call void @descend(i32 %count) ; recursion
  ret void
}

!llvm.module.flags = !{!0, !1}
!0 = !{i32 7, !"openmp", i32 51}
!1 = !{i32 7, !"openmp-device", i32 51}
