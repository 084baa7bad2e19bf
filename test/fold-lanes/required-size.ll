; RUN: not %opt -passes=xteam-fold-lanes -disable-output %s 2>&1 | FileCheck %s
; CHECK: the required sub-group size must be a power of two up to 64

target triple = "spirv64"

define spir_kernel void @odd() !intel_reqd_sub_group_size !{i32 24} {
  ret void
}
