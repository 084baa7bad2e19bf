; RUN: %opt -passes=xteam-fold-lanes -S %s | FileCheck %s

target triple = "amdgcn-amd-amdhsa"

@table = global ptr @address_taken

define amdgpu_kernel void @narrow() "target-cpu"="gfx1100" {
  call i32 @recursive()
  call i32 @shared()
  call i32 @shared_with_a_processor()
  call i32 @external()
  call i32 @address_taken()
  ret void
}

define amdgpu_kernel void @wide() "target-cpu"="gfx1100" "target-features"="+wavefrontsize64" {
  call i32 @through()
  call i32 @shared_with_a_processor()
  ret void
}

define internal i32 @through() {
  %lanes = call i32 @shared()
  ret i32 %lanes
}

; CHECK-LABEL: define {{.*}} @recursive(
; CHECK: ret i32 32
define internal i32 @recursive() {
  call i32 @recursive()
  %lanes = call i32 @llvm.amdgcn.wavefrontsize()
  ret i32 %lanes
}

; CHECK-LABEL: define {{.*}} @shared(
; CHECK-NEXT: @llvm.amdgcn.wavefrontsize
define internal i32 @shared() {
  %lanes = call i32 @llvm.amdgcn.wavefrontsize()
  ret i32 %lanes
}

; CHECK-LABEL: define {{.*}} @shared_with_a_processor(
; CHECK-NEXT: @llvm.amdgcn.wavefrontsize
define internal i32 @shared_with_a_processor() "target-cpu"="gfx1100" {
  %lanes = call i32 @llvm.amdgcn.wavefrontsize()
  ret i32 %lanes
}

; CHECK-LABEL: define {{.*}} @external(
; CHECK-NEXT: @llvm.amdgcn.wavefrontsize
define i32 @external() {
  %lanes = call i32 @llvm.amdgcn.wavefrontsize()
  ret i32 %lanes
}

; CHECK-LABEL: define {{.*}} @address_taken(
; CHECK-NEXT: @llvm.amdgcn.wavefrontsize
define internal i32 @address_taken() {
  %lanes = call i32 @llvm.amdgcn.wavefrontsize()
  ret i32 %lanes
}
