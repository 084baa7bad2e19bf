; RUN: %opt -passes=xteam-fold-lanes -S %s | FileCheck %s --implicit-check-not=sreg.warpsize
; RUN: %opt -passes='default<O0>' -S %s | FileCheck %s --implicit-check-not=sreg.warpsize
; RUN: %opt -passes='lto<O0>' -S %s | FileCheck %s --implicit-check-not=sreg.warpsize

target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @intrinsic(
; CHECK-NEXT: ret i32 32
define i32 @intrinsic() noinline optnone {
  %lanes = call i32 @llvm.nvvm.read.ptx.sreg.warpsize()
  ret i32 %lanes
}

; CHECK-LABEL: @runtime_call(
; CHECK-NEXT: ret i32 32
define i32 @runtime_call() {
  %lanes = call i32 @__kmpc_get_warp_size()
  ret i32 %lanes
}

declare i32 @__kmpc_get_warp_size()
