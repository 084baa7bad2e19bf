; A constant that is mapped `tofrom`, as it is by default, is copied back into
; read-only memory.

; RUN: split-file %s %t
; RUN: env XTEAM_DISABLE=read-only-memory %cc_sim --offload-arch=sm_90 %t/fault.c -o %t/fault
; RUN: not --crash %t/fault 2>&1 | FileCheck %t/fault.c
; RUN: %opt -passes=xteam-read-only-memory -S %t/input.ll | FileCheck %t/input.ll

;--- fault.c
// CHECK:     saw 2
// CHECK-NOT: copied back
int dprintf(int, const char *, ...);
static const int table[2] = {1, 2};
int main(void) {
  const int *values = table;
  int seen = 0;
#pragma omp target data map(values[ : 2])
  {
#pragma omp target map(seen)
    seen = values[1];
    dprintf(1, "saw %d\n", seen);
  }
  dprintf(1, "copied back\n");
}

;--- input.ll
target triple = "x86_64-unknown-linux-gnu"
@table = external constant i32
@.offload_maptypes = constant [2 x i64] [i64 3, i64 3] ; tofrom

; A declared constant loses `from`. For any other entry, the address decides.
; CHECK:      store i64 1, ptr
; CHECK-DAG:  icmp ule ptr @__ehdr_start, [[BEGIN:%.+]]
; CHECK-DAG:  icmp ult ptr [[BEGIN]], @_DYNAMIC
; CHECK:      [[READ_ONLY:%.+]] = and i1
; CHECK-NEXT: [[TYPE:%.+]] = select i1 [[READ_ONLY]], i64 1, i64 3
; CHECK-NEXT: [[SLOT:%.+]] = getelementptr i64, ptr [[TYPES:%.+]], i32 1
; CHECK-NEXT: store i64 [[TYPE]], ptr [[SLOT]]
; CHECK-NEXT: call void @__tgt_target_data_end_mapper({{.*}}, ptr [[TYPES]], ptr null, ptr null)
define void @finish(ptr %unknown, ptr %sizes) {
  %begins = alloca [2 x ptr]
  store ptr @table, ptr %begins
  %second = getelementptr ptr, ptr %begins, i32 1
  store ptr %unknown, ptr %second
  call void @__tgt_target_data_end_mapper(ptr null, i64 -1, i32 2, ptr %begins, ptr %begins, ptr %sizes, ptr @.offload_maptypes, ptr null, ptr null)
  ret void
}

declare void @__tgt_target_data_end_mapper(ptr, i64, i32, ptr, ptr, ptr, ptr, ptr, ptr)
