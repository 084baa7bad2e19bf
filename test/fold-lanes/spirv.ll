; RUN: %opt -passes=xteam-fold-lanes -pass-remarks=xteam -S %s 2>&1 | FileCheck %s
; RUN: %opt -passes='default<O0>' -S %s | FileCheck %s --check-prefix=INLINED

target triple = "spirv64"

; CHECK: folded the lane count to 8, from the required sub-group size of 'pinned'

; CHECK-LABEL: define {{.*}} @pinned(
; CHECK: call range(i32 0, 8) i32 @llvm.spv.subgroup.local.invocation.id()
; INLINED-LABEL: define {{.*}} @pinned(
; INLINED: store i32 8
define spir_kernel void @pinned(ptr %out) !intel_reqd_sub_group_size !{i32 8} {
  call i32 @llvm.spv.subgroup.local.invocation.id()
  call spir_func i32 @only_from_pinned()
  %lanes = call spir_func i32 @from_both()
  store i32 %lanes, ptr %out
  ret void
}

; INLINED-LABEL: define {{.*}} @free(
; INLINED: call i32 @llvm.spv.subgroup.size()
define spir_kernel void @free(ptr %out) {
  %lanes = call spir_func i32 @from_both()
  store i32 %lanes, ptr %out
  ret void
}

; CHECK-LABEL: define {{.*}} @only_from_pinned(
; CHECK-NEXT: ret i32 8
define internal spir_func i32 @only_from_pinned() {
  %lanes = call i32 @llvm.spv.subgroup.size()
  ret i32 %lanes
}

; CHECK-LABEL: define {{.*}} @from_both(
; CHECK-NEXT: @llvm.spv.subgroup.size()
define internal spir_func i32 @from_both() alwaysinline {
  %lanes = call i32 @llvm.spv.subgroup.size()
  ret i32 %lanes
}
