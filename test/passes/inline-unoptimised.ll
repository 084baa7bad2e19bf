; A link at -O0 inlines the always-inlined functions and removes what is left
; unused. A pass that runs alone counts as optimising, where this one leaves the
; work to LLVM's inliner.

; RUN: %opt -passes='lto<O0>' -S %s | FileCheck %s --implicit-check-not=@combine
; RUN: XTEAM_DISABLE=xteam-inline-unoptimised %opt -passes='lto<O0>' -S %s \
; RUN:   | FileCheck %s --check-prefix=KEPT
; RUN: %opt -passes=xteam-inline-unoptimised -S %s | FileCheck %s --check-prefix=KEPT

target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: define {{.*}}@kernel(
; CHECK-NEXT: store i32 1, ptr %out
; KEPT: call void @combine(
define ptx_kernel void @kernel(ptr %out) {
  call void @combine(ptr %out)
  ret void
}

define internal void @combine(ptr %into) alwaysinline {
  store i32 1, ptr %into
  ret void
}
