; Flang's host code counts each call of libomptarget that may map or update
; data. Clang's code does not, nor does code without a device image.

; RUN: %opt -passes=xteam-map-changes -S %s | FileCheck %s
; RUN: sed 's/flang version/clang version/' %s \
; RUN:   | %opt -passes=xteam-map-changes -S | FileCheck %s --check-prefix=NONE
; RUN: sed '/^@image/d' %s \
; RUN:   | %opt -passes=xteam-map-changes -S | FileCheck %s --check-prefix=NONE

; NONE-NOT: @__xteam_map_changes

target triple = "x86_64-unknown-linux-gnu"

@image = constant [5 x i8] c"image", section ".llvm.offloading"

; CHECK-LABEL: define void @maps(
; CHECK-NEXT: atomicrmw add ptr @__xteam_map_changes, i64 1
; CHECK-NEXT: @__tgt_target_data_begin_mapper(
; CHECK-NEXT: atomicrmw add ptr @__xteam_map_changes, i64 1
; CHECK-NEXT: @__tgt_target_data_update_mapper(
; CHECK-NEXT: atomicrmw add ptr @__xteam_map_changes, i64 1
; CHECK-NEXT: @__tgt_target_kernel(
; CHECK-NEXT: @__tgt_target_data_end_mapper(
define void @maps() {
  call void @__tgt_target_data_begin_mapper()
  call void @__tgt_target_data_update_mapper()
  call i32 @__tgt_target_kernel()
  call void @__tgt_target_data_end_mapper()
  ret void
}

; The pass reads none of the arguments.
declare void @__tgt_target_data_begin_mapper()
declare void @__tgt_target_data_update_mapper()
declare i32 @__tgt_target_kernel()
declare void @__tgt_target_data_end_mapper()

!llvm.ident = !{!0}
!0 = !{!"flang version 22"}
