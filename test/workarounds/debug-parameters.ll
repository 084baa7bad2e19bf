; With debug information, clang declares the variables of a region `restrict`,
; though two references may name one object.

; RUN: rm -rf %t && split-file %s %t
; RUN: clang -fopenmp --offload-arch=sm_90 --offload-device-only -nogpulib -nogpuinc \
; RUN:   -g -fno-discard-value-names -S -emit-llvm %t/fault.cpp -o - \
; RUN:   | FileCheck %s --check-prefix=FAULT
; RUN: %opt -passes=xteam-debug-parameters -S %t/code.ll | FileCheck %s

;--- fault.cpp
// FAULT: define {{.*}}_omp_outlined_debug__({{.*}} noalias {{[^%]*}}%a, {{.*}} noalias {{[^%]*}}%b)
void copy(int &a, int &b) {
#pragma omp target parallel map(a, b) num_threads(1)
  a = b;
}

;--- code.ll
target triple = "nvptx64-nvidia-cuda"

define void @f_omp_outlined(ptr noalias %thread, ptr %shared) {
  call void @f_omp_outlined_debug__(ptr %thread, ptr %shared)
  ret void
}

; CHECK: define internal void @f_omp_outlined_debug__(ptr noalias %thread, ptr %shared)
define internal void @f_omp_outlined_debug__(ptr noalias %thread, ptr noalias %shared) {
  ret void
}

!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}
