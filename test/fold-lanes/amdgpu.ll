; RUN: %opt -passes=xteam-fold-lanes -pass-remarks=xteam -S %s -o %t.once 2>&1 | FileCheck %s --check-prefix=REMARK
; RUN: FileCheck %s < %t.once
; RUN: %opt -passes=xteam-fold-lanes,xteam-fold-lanes -S %s | diff %t.once -

target triple = "amdgcn-amd-amdhsa"

; REMARK: folded the lane count to 64, from the processor gfx90a
; CHECK-LABEL: @processor_default(
; CHECK-NEXT: ret i32 64
define i32 @processor_default() "target-cpu"="gfx90a" {
  %lanes = call i32 @llvm.amdgcn.wavefrontsize()
  ret i32 %lanes
}

; REMARK-NEXT: folded the lane count to 64, from the feature +wavefrontsize64
; CHECK-LABEL: @feature_wins(
; CHECK-NEXT: ret i32 64
define i32 @feature_wins() "target-cpu"="gfx1100" "target-features"="+dpp,-wavefrontsize32,+wavefrontsize64" {
  %lanes = call i32 @llvm.amdgcn.wavefrontsize()
  ret i32 %lanes
}

; REMARK-NEXT: folded the lane count to 32, from the feature +wavefrontsize32
; CHECK-LABEL: @feature_alone(
; CHECK-NEXT: ret i32 32
define i32 @feature_alone() "target-features"="+wavefrontsize32" {
  %lanes = call i32 @llvm.amdgcn.wavefrontsize()
  ret i32 %lanes
}

; REMARK-NOT: folded
; CHECK-LABEL: @no_processor(
; CHECK-NEXT: call i32 @llvm.amdgcn.wavefrontsize()
define i32 @no_processor() {
  %lanes = call i32 @llvm.amdgcn.wavefrontsize()
  ret i32 %lanes
}

; CHECK-LABEL: @unknown_processor(
; CHECK-NEXT: call i32 @llvm.amdgcn.wavefrontsize()
define i32 @unknown_processor() "target-cpu"="generic-hsa" {
  %lanes = call i32 @llvm.amdgcn.wavefrontsize()
  ret i32 %lanes
}

; CHECK-LABEL: @lane_id_64(
; CHECK-NEXT: call i32 @llvm.amdgcn.mbcnt.lo
; CHECK-NEXT: call range(i32 0, 64) i32 @llvm.amdgcn.mbcnt.hi
define i32 @lane_id_64() "target-cpu"="gfx942" {
  %low = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %id = call i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %low)
  ret i32 %id
}

; CHECK-LABEL: @lane_id_32(
; CHECK-NEXT: call range(i32 0, 32) i32 @llvm.amdgcn.mbcnt.lo
; CHECK-NEXT: call range(i32 0, 32) i32 @llvm.amdgcn.mbcnt.hi
define i32 @lane_id_32() "target-cpu"="gfx1100" {
  %low = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %id = call i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %low)
  ret i32 %id
}

; CHECK-LABEL: @count_with_a_base(
; CHECK-NOT: range
; CHECK: ret
define i32 @count_with_a_base(i32 %base) "target-cpu"="gfx1100" {
  %low = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 %base)
  %count = call i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %low)
  ret i32 %count
}
