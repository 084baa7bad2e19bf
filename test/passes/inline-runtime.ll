; Xteam's runtime functions are inlined, so that their loops over a record unroll
; and their combiners become direct calls. The combiner of a large record is not
; to be inlined, and each kernel gets its own copy of the team's scratch.

; RUN: %opt -passes=xteam-inline-runtime -S %s | FileCheck %s

target triple = "nvptx64-nvidia-cuda"

@_ZZN5xteam6detail12team_scratchEvE7scratch = addrspace(3) global i32 undef

define void @__xteam_reduce_groups(ptr %value, ptr %other, i32 %words, ptr %combine, i32 %width) alwaysinline {
entry:
  br label %loop
loop:
  %word = phi i32 [ 0, %entry ], [ %next, %loop ]
  store volatile i32 %word, ptr addrspace(3) @_ZZN5xteam6detail12team_scratchEvE7scratch
  %next = add i32 %word, 1
  %more = icmp ult i32 %next, %words
  br i1 %more, label %loop, label %done
done:
  call void %combine(ptr %value, ptr %other)
  ret void
}

; CHECK-LABEL: define {{.*}}@small(
; CHECK: store volatile i32 0, ptr addrspace(3) [[SCRATCH:@xteam_scratch[^,]*]],
; CHECK-NEXT: store volatile i32 1, ptr addrspace(3) [[SCRATCH]],
; CHECK-NEXT: call void @combine_small(
define ptx_kernel void @small(ptr %value, ptr %other) {
  call void @__xteam_reduce_groups(ptr %value, ptr %other, i32 2, ptr @combine_small, i32 32)
  ret void
}

; CHECK-LABEL: define {{.*}}@large(
; CHECK-NOT: [[SCRATCH]],
; CHECK: call void @combine_large(
define ptx_kernel void @large(ptr %value, ptr %other) {
  call void @__xteam_reduce_groups(ptr %value, ptr %other, i32 10000, ptr @combine_large, i32 32)
  ret void
}

; CHECK: Function Attrs: alwaysinline
; CHECK-NEXT: @combine_small(
; CHECK: Function Attrs: noinline
; CHECK-NEXT: @combine_large(
declare void @combine_small(ptr, ptr) alwaysinline
declare void @combine_large(ptr, ptr) alwaysinline
