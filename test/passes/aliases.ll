; A call through an alias becomes a call of the function itself, unless the
; linker may still replace the alias.

; RUN: %opt -passes=xteam-aliases -S %s | FileCheck %s

target triple = "nvptx64-nvidia-cuda"

@fixed = alias void (), ptr @constructor
@replaceable = weak alias void (), ptr @constructor

define void @constructor() {
  ret void
}

; CHECK-LABEL: define void @caller(
; CHECK-NEXT: call void @constructor()
; CHECK-NEXT: call void @replaceable()
define void @caller() {
  call void @fixed()
  call void @replaceable()
  ret void
}

!llvm.module.flags = !{!0, !1}
!0 = !{i32 7, !"openmp", i32 51}
!1 = !{i32 7, !"openmp-device", i32 51}
