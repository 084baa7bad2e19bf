; ptxas does not hold a function whose address is taken to the register limit of
; the kernel that calls it. With a large team, the link then fails.

; RUN: %opt -passes=xteam-register-limits -S %s -o %t.ll
; RUN: FileCheck %s < %t.ll

; DEFINE: %{link} = clang --target=nvptx64-nvidia-cuda -march=sm_90 -nogpulib \
; DEFINE:   -Wno-unknown-cuda-version -O2 -o %t
; RUN: %if cuda %{ not %{link} %s 2>&1 | FileCheck %s --check-prefix=FAULT %}
; RUN: %if cuda %{ %{link} %t.ll %}

; FAULT: 'kernel' with max regcount of 64 calls function 'hungry' with regcount

target triple = "nvptx64-nvidia-cuda"

; CHECK: @pointer = global ptr inttoptr (i64 2 to ptr)
@pointer = global ptr @hungry

; CHECK: define internal void @hungry(
define void @hungry(ptr %data) noinline {
  %all = load volatile <40 x i64>, ptr %data
  %doubled = add <40 x i64> %all, %all
  store volatile <40 x i64> %doubled, ptr %data
  ret void
}

; CHECK-LABEL: @kernel(
; CHECK: switch i64
; CHECK-NEXT: i64 2, label %[[CALL:.+]]
; CHECK: {{^}}[[CALL]]:
; CHECK-NEXT: call void @hungry(ptr %data)
define ptx_kernel void @kernel(ptr %data) "nvvm.maxntid"="1024" {
  %function = load ptr, ptr @pointer
  call void %function(ptr %data)
  ret void
}

!llvm.module.flags = !{!0, !1}
!0 = !{i32 7, !"openmp", i32 51}
!1 = !{i32 7, !"openmp-device", i32 51}
