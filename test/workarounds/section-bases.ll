; With debug information, clang gives one block of 8 bytes both to a pointer and
; to the private copy of a section that is reduced through that pointer.

; RUN: rm -rf %t && split-file %s %t
; RUN: clang -fopenmp --offload-arch=sm_90 --offload-device-only -nogpulib -nogpuinc \
; RUN:   -g -fno-discard-value-names -S -emit-llvm %t/fault.cpp -o - \
; RUN:   | FileCheck %s --check-prefix=FAULT
; RUN: %opt -passes=xteam-section-bases -S %t/code.ll | FileCheck %s
; RUN: %cxx_sim --offload-arch=gfx90a -O0 -g --xteam-plain %t/fault.cpp -o %t/program && %t/program

;--- fault.cpp
// FAULT: %[[BLOCK:p[0-9]*]] = call {{.*}} @__kmpc_alloc_shared(i64 8)
// FAULT-NEXT: store ptr %{{.*}}, ptr %[[BLOCK]],
// FAULT: getelementptr double, ptr %[[BLOCK]], i64 7
static void add_to(double &sum, double term) { sum += term; }

int main() {
  double data[12] = {}, *p = data;
#pragma omp target teams distribute reduction(+ : p[5 : 7])
  for (int i = 0; i < 70; ++i)
    add_to(p[5 + i % 7], 1);

#pragma omp target teams distribute reduction(+ : p[5 : 7])
  for (int row = 0; row < 5; ++row)
#pragma omp parallel for reduction(+ : p[5 : 7])
    for (int i = 0; i < 70; ++i)
      add_to(p[5 + i % 7], 2);

#pragma omp target teams distribute parallel for reduction(+ : p[5 : 7])
  for (int i = 0; i < 70; ++i)
    add_to(p[5 + i % 7], 100);

#pragma omp target teams distribute reduction(+ : p[2])
  for (int i = 0; i < 70; ++i)
    add_to(p[2], 1);

  for (int i = 0; i < 12; ++i)
    if (data[i] != (i >= 5 ? 1110 : i == 2 ? 70 : 0))
      return 1;
}

;--- code.ll
target triple = "nvptx64-nvidia-cuda"

; CHECK: %block = call ptr @__kmpc_alloc_shared(i64 56)
; CHECK-NEXT: ptrtoint ptr %p to i64
; CHECK: call void @__kmpc_free_shared(ptr %block, i64 56)
define i64 @team(ptr %p) {
  %list = alloca ptr
  %block = call ptr @__kmpc_alloc_shared(i64 8)
  store ptr %p, ptr %block
  %base = load ptr, ptr %block
  %address = ptrtoint ptr %base to i64
  store ptr %block, ptr %list
  call i32 @__kmpc_nvptx_parallel_reduce_nowait_v2(ptr null, i64 56, ptr %list, ptr null, ptr null)
  call void @__kmpc_free_shared(ptr %block, i64 8)
  ret i64 %address
}

declare ptr @__kmpc_alloc_shared(i64)
declare void @__kmpc_free_shared(ptr, i64)
declare i32 @__kmpc_nvptx_parallel_reduce_nowait_v2(ptr, i64, ptr, ptr, ptr)

!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}
