; Each kernel gets a note of where the original items of its reductions are: in
; which argument, behind a pointer, or in a global. A local item needs none.

; RUN: %opt -passes=xteam-reduced-items -S %s | FileCheck %s

target triple = "nvptx64-nvidia-cuda"

@total = global i32 0

; CHECK: @in_argument({{.*}}) [[ARGUMENT:#[0-9]+]] {
define ptx_kernel void @in_argument(ptr %launch, ptr %other, ptr %sum) {
  store i32 0, ptr %other
  call void @reduce(ptr %sum)
  ret void
}

; CHECK: @behind_pointer({{.*}}) [[BEHIND:#[0-9]+]] {
define ptx_kernel void @behind_pointer(ptr %launch, ptr %descriptor) {
  %sum = load ptr, ptr %descriptor
  call void @reduce(ptr %sum)
  ret void
}

; CHECK: @in_global({{.*}}) [[GLOBAL:#[0-9]+]] {
define ptx_kernel void @in_global(ptr %launch) {
  %result = call i32 @__kmpc_nvptx_parallel_reduce_nowait_v2(ptr null, i64 4, ptr null, ptr null, ptr null)
  %merges = icmp eq i32 %result, 1
  br i1 %merges, label %merge, label %done
merge:
  store i32 1, ptr @total
  br label %done
done:
  ret void
}

; CHECK: @in_local(ptr %launch, ptr %other) {
define ptx_kernel void @in_local(ptr %launch, ptr %other) {
  %sum = alloca i32
  call void @reduce(ptr %sum)
  ret void
}

define internal void @reduce(ptr %original) {
  %result = call i32 @__kmpc_nvptx_parallel_reduce_nowait_v2(ptr null, i64 4, ptr null, ptr null, ptr null)
  %merges = icmp eq i32 %result, 1
  br i1 %merges, label %merge, label %done
merge:
  store i32 1, ptr %original
  br label %done
done:
  ret void
}

declare i32 @__kmpc_nvptx_parallel_reduce_nowait_v2(ptr, i64, ptr, ptr, ptr)

; openmp/abi/ReducedItems.h defines the bits.
; CHECK: [[ARGUMENT]] = { "xteam-reduced-items"="2" }
; CHECK: [[BEHIND]] = { "xteam-reduced-items"="[[#0x4000000000000001]]" }
; CHECK: [[GLOBAL]] = { "xteam-reduced-items"="[[#0x8000000000000000]]" }
