; Where a pointer to the stack is compared with a constant address, or chosen
; instead of one, InferAddressSpaces casts the constant to the stack's address
; space. That cast changes the address, and on NVIDIA it changes null too.

; RUN: opt -passes=infer-address-spaces -S %s | FileCheck %s --check-prefix=FAULT
; RUN: %opt -passes=xteam-constant-addresses -S %s \
; RUN:   | opt -passes=infer-address-spaces -S | FileCheck %s

; A hook does the same before each run of that pass.
; RUN: %opt -passes=infer-address-spaces -S %s | FileCheck %s

target triple = "nvptx64-nvidia-cuda"

; FAULT-LABEL: @is_marker(
; FAULT: icmp eq ptr addrspace(5) {{.*}} addrspacecast (ptr inttoptr (i64 -1 to ptr)
; CHECK-LABEL: @is_marker(
; CHECK: [[MARKER:%.+]] = inttoptr i64 -1 to ptr
; CHECK: icmp eq ptr %{{.+}}, [[MARKER]]
define i1 @is_marker(ptr addrspace(5) %stack) {
  %generic = addrspacecast ptr addrspace(5) %stack to ptr
  %same = icmp eq ptr %generic, inttoptr (i64 -1 to ptr)
  ret i1 %same
}

; FAULT-LABEL: @or_null(
; FAULT: select {{.*}} addrspacecast (ptr null to ptr addrspace(5))
; CHECK-LABEL: @or_null(
; CHECK: [[NULL:%.+]] = inttoptr i64 0 to ptr
; CHECK: select i1 %found, ptr %{{.+}}, ptr [[NULL]]
define i1 @or_null(i1 %found, ptr addrspace(5) %stack) {
  %generic = addrspacecast ptr addrspace(5) %stack to ptr
  %chosen = select i1 %found, ptr %generic, ptr null
  %missing = icmp eq ptr %chosen, null
  ret i1 %missing
}

!llvm.module.flags = !{!0, !1}
!0 = !{i32 7, !"openmp", i32 51}
!1 = !{i32 7, !"openmp-device", i32 51}
