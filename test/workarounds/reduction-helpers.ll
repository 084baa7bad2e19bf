; The helpers with which clang moves reduction items between threads overrun an
; item whose size is no multiple of four. They also move an object that holds a
; pointer as bytes, though it may point into itself.

; RUN: rm -rf %t && split-file %s %t
; RUN: clang -fopenmp --offload-arch=sm_90 --offload-device-only -nogpulib -nogpuinc \
; RUN:   -fno-discard-value-names -S -emit-llvm %t/fault.cpp -o - \
; RUN:   | FileCheck %s --check-prefix=FAULT
; RUN: %opt -passes=xteam-reduction-helpers -S %t/code.ll | FileCheck %s

;--- fault.cpp
// FAULT-LABEL: define {{.*}} @_omp_reduction_shuffle_and_reduce_func(
// FAULT: %[[COPY:.*]] = alloca [3 x i8]
// FAULT: store i32 %{{.*}}, ptr %[[COPY]],
void odd(char (&bytes)[3]) {
#pragma omp target parallel reduction(+ : bytes)
  ++bytes[0];
}

// FAULT-LABEL: define {{.*}} @_omp_reduction_shuffle_and_reduce_func
// FAULT: alloca %struct.Cell
// FAULT: call i64 @__kmpc_shuffle_int64(
struct Cell {
  long value = 0, *self = &value;
};
#pragma omp declare reduction(+ : Cell : *omp_out.self += *omp_in.self)
void linked(Cell &cell) {
#pragma omp target parallel reduction(+ : cell)
  ++*cell.self;
}

;--- code.ll
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: define i32 @odd(
; CHECK: @__kmpc_nvptx_parallel_reduce_nowait_v2({{.*}} @xteam.items.shuffle, ptr @xteam.items.gather)
define i32 @odd(ptr %list) {
  %merges = call i32 @__kmpc_nvptx_parallel_reduce_nowait_v2(
    ptr null, i64 3, ptr %list, ptr @_omp_reduction_shuffle_and_reduce_func.odd, ptr @gather)
  ret i32 %merges
}

define internal void @_omp_reduction_shuffle_and_reduce_func.odd(ptr %list) {
  %received = alloca ptr
  %item = alloca [3 x i8]
  store ptr %item, ptr %received
  call void @reduction_func(ptr %list, ptr %received)
  ret void
}

; CHECK-LABEL: define void @linked(
; CHECK: %turn = phi i32
; CHECK-NEXT: call i32 @__xteam_is_thread(i32 %turn)
; CHECK: call i32 @__xteam_pass_turn(i32 %turn)
define void @linked(ptr %list) {
  %result = call i32 @__kmpc_nvptx_parallel_reduce_nowait_v2(
    ptr null, i64 16, ptr %list, ptr @_omp_reduction_shuffle_and_reduce_func.linked, ptr null)
  %merges = icmp eq i32 %result, 1
  br i1 %merges, label %merge, label %done
merge:
  br label %done
done:
  ret void
}

define internal void @_omp_reduction_shuffle_and_reduce_func.linked(ptr %list) {
  %received = alloca ptr
  %item = alloca { i64, ptr }
  store ptr %item, ptr %received
  call void @reduction_func(ptr %list, ptr %received)
  ret void
}

; CHECK-LABEL: define internal void @xteam.items.shuffle(
; CHECK: %[[WORDS:.*]] = alloca [1 x i32]
; CHECK: call void @llvm.memcpy{{.*}}, ptr align 1 %{{.*}}, i64 3,
; CHECK: call void @__xteam_shuffle_items({{.*}}%[[WORDS]], i32 1,
; CHECK: call void @reduction_func(
declare void @reduction_func(ptr, ptr)
declare void @gather(ptr, i32)
declare i32 @__kmpc_nvptx_parallel_reduce_nowait_v2(ptr, i64, ptr, ptr, ptr)

!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}
