; NVIDIA's backend hoists a stack allocation of constant size out of its loop,
; so each iteration gets the same address.

; RUN: llc -mcpu=sm_90 %s -o - | FileCheck %s --check-prefix=FAULT
; RUN: %opt -passes=xteam-repeated-allocas -S %s -o %t
; RUN: FileCheck %s < %t
; RUN: llc -mcpu=sm_90 %t -o - | FileCheck %s --check-prefix=PTX

; FAULT: .local {{.*}}__local_depot0[16];
; FAULT-NOT: alloca.u64

; CHECK: {{^}}loop:
; CHECK-NEXT: store volatile i64 16, ptr [[SLOT:%.+]],
; CHECK-NEXT: [[SIZE:%.+]] = load volatile i64, ptr [[SLOT]]
; CHECK-NEXT: %bytes = alloca i8, i64 [[SIZE]]

; PTX: [[LOOP:\$L__BB[0-9_]+]]:
; PTX: alloca.u64
; PTX: bra [[LOOP]];

target triple = "nvptx64-nvidia-cuda"

define void @collect() {
  br label %loop
loop:
  %bytes = alloca i8, i64 16, align 8
  %more = call i1 @keep(ptr %bytes)
  br i1 %more, label %loop, label %done
done:
  ret void
}

declare i1 @keep(ptr)

!llvm.module.flags = !{!0, !1}
!0 = !{i32 7, !"openmp", i32 51}
!1 = !{i32 7, !"openmp-device", i32 51}
