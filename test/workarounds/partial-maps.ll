; Clang promises the optimiser that a kernel can read all of an array, though
; only a part of it is mapped.

; RUN: rm -rf %t && split-file %s %t
; RUN: clang -fopenmp --offload-arch=sm_90 --offload-device-only -nogpulib -nogpuinc \
; RUN:   -fno-discard-value-names -S -emit-llvm %t/fault.c -o - \
; RUN:   | FileCheck %s --check-prefix=FAULT
; RUN: %cc_sim --offload-arch=sm_90 --offload-device-only -S -emit-llvm %t/fault.c -o - \
; RUN:   | FileCheck %s --check-prefix=PLUGIN
; RUN: %opt -passes=xteam-partial-maps -S %t/code.ll | FileCheck %s

;--- fault.c
// FAULT: define {{.*}} ptx_kernel {{.*}} dereferenceable(400) %values)
// PLUGIN: define {{.*}} ptx_kernel {{.*}} nonnull align 4 %{{[a-z0-9]+}})
void first(void) {
  int values[100];
#pragma omp target map(from : values[0 : 1])
  values[0] = 1;
}

;--- code.ll
target triple = "nvptx64-nvidia-cuda"

; CHECK: @part(ptr align 4 %array, ptr align 4 dereferenceable(4) %scalar)
define ptx_kernel void @part(ptr align 4 dereferenceable(400) %array,
                             ptr align 4 dereferenceable(4) %scalar) "llvm.assume"="ompx_xteam_partly_mapped" {
  call void @part_omp_outlined(ptr %array)
  ret void
}

; CHECK: define internal void @part_omp_outlined(ptr align 4 %array)
define internal void @part_omp_outlined(ptr align 4 dereferenceable(400) %array) {
  ret void
}

; CHECK: @whole(ptr align 4 dereferenceable(400) %array)
define ptx_kernel void @whole(ptr align 4 dereferenceable(400) %array) {
  ret void
}

!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}
