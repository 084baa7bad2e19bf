; The host's launches follow the kernels in the embedded device code. One with a
; plan goes to the host library under its new name, one with reduced items
; claims them, and any other stays as it is.

; RUN: split-file %s %t && cd %t
; RUN: llvm-as device.ll -o device.bc
; RUN: llvm-offload-binary -o image --image=file=device.bc,triple=nvptx64-nvidia-cuda,arch=sm_90,kind=openmp
; RUN: clang -cc1 -fembed-offload-object=image -disable-llvm-passes -Wno-override-module -emit-llvm host.ll -o - \
; RUN:   | %opt -passes=xteam-launch -S | FileCheck %s

;--- device.ll
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @fused_xteam_1234(ptr %launch) "xteam-plan"="shape=flat team-bytes=72" {
  ret void
}

define ptx_kernel void @reduces(ptr %launch) "xteam-reduced-items"="5" {
  ret void
}

define ptx_kernel void @plain(ptr %launch) {
  ret void
}

;--- host.ll
%Entry = type { i64, i16, i16, i32, ptr, ptr, i64, i64, ptr }

; CHECK: @fused.name = {{.*}} c"fused_xteam_1234\00"
@fused = constant i8 0
@fused.name = constant [6 x i8] c"fused\00"
@fused.entry = constant %Entry { i64 0, i16 1, i16 1, i32 0, ptr @fused, ptr @fused.name, i64 0, i64 0, ptr null }, section "llvm_offload_entries"
@reduces = constant i8 0
@reduces.name = constant [8 x i8] c"reduces\00"
@reduces.entry = constant %Entry { i64 0, i16 1, i16 1, i32 0, ptr @reduces, ptr @reduces.name, i64 0, i64 0, ptr null }, section "llvm_offload_entries"
@plain = constant i8 0
@plain.name = constant [6 x i8] c"plain\00"
@plain.entry = constant %Entry { i64 0, i16 1, i16 1, i32 0, ptr @plain, ptr @plain.name, i64 0, i64 0, ptr null }, section "llvm_offload_entries"

; The plan starts with the shape, and has nothing but zeros up to the team's
; bytes.
; CHECK: [[PLAN:@[^ ]+]] = {{.*}} [i32 2, {{(i32 0, )+}}i32 72,
; CHECK: [[NAME:@[^ ]+]] = {{.*}} c"fused\00"

; CHECK-LABEL: define void @launch(
; CHECK-NEXT: call i32 @__xteam_launch_planned(ptr null, i64 3, i32 8, i32 64, ptr @{{.*}}fused{{.*}}, ptr %arguments, ptr [[PLAN]], ptr [[NAME]])
; CHECK-NEXT: call void @__xteam_claim_items(i64 3, ptr %arguments, i64 5)
; CHECK-NEXT: call i32 @__tgt_target_kernel({{.*}} @reduces,
; CHECK-NEXT: call void @__xteam_release_items()
; CHECK-NEXT: call i32 @__tgt_target_kernel({{.*}} @plain,
; CHECK-NEXT: ret void
define void @launch(ptr %arguments) {
  call i32 @__tgt_target_kernel(ptr null, i64 3, i32 8, i32 64, ptr @fused, ptr %arguments)
  call i32 @__tgt_target_kernel(ptr null, i64 3, i32 8, i32 64, ptr @reduces, ptr %arguments)
  call i32 @__tgt_target_kernel(ptr null, i64 3, i32 8, i32 64, ptr @plain, ptr %arguments)
  ret void
}

declare i32 @__tgt_target_kernel(ptr, i64, i32, i32, ptr, ptr)
