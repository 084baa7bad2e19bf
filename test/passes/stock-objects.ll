; The shuffle helper of an object that was compiled without the plugin shuffles
; by the runtime's route, and gets a thunk with the signature that the runtime
; calls.

; RUN: %opt -passes=xteam-stock-objects -S %s | FileCheck %s

target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: define void @region(
; CHECK-NEXT: reduce_nowait_v2(ptr null, i64 8, ptr %list, ptr [[THUNK:@xteam[^,]+]], ptr null)
define void @region(ptr %list) {
  call i32 @__kmpc_nvptx_parallel_reduce_nowait_v2(ptr null, i64 8, ptr %list, ptr @_omp_reduction_shuffle_and_reduce_func, ptr null)
  ret void
}

; CHECK-LABEL: define internal void @_omp_reduction_shuffle_and_reduce_func(
; CHECK: store i64 %own, ptr [[SLOT:%[^,]+]]
; CHECK-NEXT: [[ROUTE:%.+]] = zext i16 %offset to i32
; CHECK-NEXT: call void @__xteam_shuffle_items(ptr {{.*}}[[SLOT]], i32 2, i32 [[ROUTE]])
; CHECK-NEXT: [[OTHER:%.+]] = load i64, ptr [[SLOT]]
; CHECK-NEXT: store i64 [[OTHER]], ptr %list
define internal void @_omp_reduction_shuffle_and_reduce_func(ptr %list, i16 %lane, i16 %offset, i16 %algorithm) {
  %own = load i64, ptr %list
  %other = call i64 @__kmpc_shuffle_int64(i64 %own, i16 %offset, i16 32)
  store i64 %other, ptr %list
  ret void
}

; The helper's algorithm 0 combines, and algorithm 3 only shuffles.
; CHECK: define {{.*}}[[THUNK]](ptr [[LIST:%.+]], i1 [[COMBINES:%.+]], i32 [[ROUTE:%[^)]+]])
; CHECK-DAG: [[OFFSET:%.+]] = trunc i32 [[ROUTE]] to i16
; CHECK-DAG: [[ALGORITHM:%.+]] = select i1 [[COMBINES]], i16 0, i16 3
; CHECK: call void @_omp_reduction_shuffle_and_reduce_func(ptr [[LIST]], i16 0, i16 [[OFFSET]], i16 [[ALGORITHM]])

declare i32 @__kmpc_nvptx_parallel_reduce_nowait_v2(ptr, i64, ptr, ptr, ptr)
declare i64 @__kmpc_shuffle_int64(i64, i16, i16)
