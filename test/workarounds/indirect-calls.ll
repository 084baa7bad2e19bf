; Device code may call an `indirect` function through its host address. Clang
; calls that address as it is, without looking up the device's function.

; RUN: rm -rf %t && split-file %s %t
; RUN: clang -fopenmp --offload-arch=sm_90 --offload-device-only -nogpulib -nogpuinc \
; RUN:   -fno-discard-value-names -S -emit-llvm %t/fault.c -o - \
; RUN:   | FileCheck %s --check-prefix=FAULT
; RUN: %opt -passes=xteam-indirect-calls -S %t/code.ll | FileCheck %s

; A program without indirect functions is left alone.
; RUN: grep -v __omp_offloading %t/code.ll | %opt -passes=xteam-indirect-calls -S \
; RUN:   | FileCheck %s --check-prefix=UNCHANGED

;--- fault.c
// FAULT: %[[ADDRESS:.*]] = load ptr, ptr %function.addr
// FAULT-NEXT: call i32 %[[ADDRESS]]()
int one(void) { return 1; }
#pragma omp declare target to(one) indirect

void run(void) {
  int (*function)(void) = one;
#pragma omp target firstprivate(function)
  function();
}

;--- code.ll
target triple = "nvptx64-nvidia-cuda"

@__omp_offloading_1_2_one_l3 = constant ptr @one

define i32 @one() {
  ret i32 1
}

; CHECK: %[[FOUND:.*]] = call ptr @__xteam_device_function(ptr %function)
; CHECK-NEXT: call i32 %[[FOUND]]()
; UNCHANGED: call i32 %function()
define i32 @run(ptr %function) {
  %result = call i32 %function()
  ret i32 %result
}

!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}
