; RUN: %opt -mtriple=spirv64 -passes='xteam-fold-lanes<lanes=16>' -pass-remarks=xteam -S %s 2>&1 | FileCheck %s -DN=16
; RUN: %opt -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 -passes='xteam-fold-lanes<lanes=64>' -pass-remarks=xteam -S %s 2>&1 | FileCheck %s -DN=64 --check-prefixes=CHECK,FEATURE
; CHECK: folded the lane count to [[N]], from lanes=[[N]]
; CHECK: ret i32 [[N]]
; FEATURE: "target-features"="+wavefrontsize64"

; RUN: %opt -mtriple=x86_64-linux-gnu -passes=xteam-fold-lanes -S %s | FileCheck %s --check-prefix=KEPT
; RUN: %opt -mtriple=spirv64 -passes=xteam-fold-lanes -S %s | FileCheck %s --check-prefix=KEPT
; KEPT: call i32 @__kmpc_get_warp_size()

define i32 @query() {
  %lanes = call i32 @__kmpc_get_warp_size()
  ret i32 %lanes
}

declare i32 @__kmpc_get_warp_size()
