; Clang leaves temporaries, class parameters and, with debug information, some
; reduction items on the stack of a generic kernel's main thread. The workers of
; a parallel region cannot reach them there.

; RUN: rm -rf %t && split-file %s %t
; RUN: clang -fopenmp --offload-arch=sm_90 --offload-device-only -nogpulib -nogpuinc \
; RUN:   -g -fno-discard-value-names -S -emit-llvm %t/fault.cpp -o - \
; RUN:   | FileCheck %s --check-prefix=FAULT
; RUN: %opt -passes=xteam-temporaries -S %t/code.ll | FileCheck %s
; RUN: %cxx_sim --offload-arch=sm_90 -O0 -g --xteam-plain %t/fault.cpp -o %t/program && %t/program

;--- fault.cpp
// FAULT-LABEL: define {{.*}}over_teams{{.*}}_omp_outlined_debug__(
// FAULT-DAG: %[[ITEM:into[0-9]+]] = alloca i64
// FAULT-DAG: %[[TEMPORARY:ref.tmp[0-9]*]] = alloca i32
// FAULT: store ptr %[[ITEM]], ptr
// FAULT: call void @{{.*}}over_threads{{.*}} %[[TEMPORARY]],
// FAULT-LABEL: define {{.*}}over_threads{{.*}} byval({{.*}} %term1)
// FAULT: store ptr %term1, ptr
// FAULT: call void @__kmpc_parallel_60(
template <class F> void over_threads(long &into, const int &factor, F term) {
#pragma omp parallel for reduction(+ : into)
  for (int j = 0; j < 100; ++j)
    into += factor * term(j);
}

static void over_teams(long &into) {
#pragma omp target teams distribute reduction(+ : into)
  for (int line = 0; line < 4; ++line)
    over_threads(into, 2, [line](int j) { return line + j; });
}

int main() {
  long sum = 21;
  over_teams(sum);
  return sum != 21 + 2 * (600 + 4 * 4950);
}

;--- code.ll
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: define void @main_thread(
; CHECK: %unseen = alloca i32
; CHECK-DAG: %[[COPY:.*]] = call align 8 ptr @__kmpc_alloc_shared(i64 16)
; CHECK-DAG: %[[BLOCK:.*]] = call align 4 ptr @__kmpc_alloc_shared(i64 4)
; CHECK-DAG: call void @llvm.memcpy{{.*}} %[[COPY]], ptr align 8 %object, i64 16,
; CHECK: call void @may_open_region(ptr %[[BLOCK]], ptr %[[COPY]])
; CHECK-DAG: call void @__kmpc_free_shared(ptr %[[BLOCK]], i64 4)
; CHECK-DAG: call void @__kmpc_free_shared(ptr %[[COPY]], i64 16)
define void @main_thread(ptr byval([2 x i64]) align 8 %object) {
  %temporary = alloca i32
  %unseen = alloca i32
  store i32 1, ptr %unseen
  call void @may_open_region(ptr %temporary, ptr %object)
  ret void
}

declare void @may_open_region(ptr, ptr)

!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}
