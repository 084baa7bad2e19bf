; Clang has the host's version of a target region inlined beside the launch. A
; large local array then overflows the host's stack, though only the device uses
; it.

; RUN: split-file %s %t
; RUN: clang -fopenmp --offload-arch=gfx90a -nogpulib -nogpuinc --offload-host-only \
; RUN:   -fno-discard-value-names -O1 -S -emit-llvm %t/fault.c -o - | FileCheck %t/fault.c
; RUN: %opt -passes=xteam-large-fallbacks -S %t/input.ll | FileCheck %t/input.ll

;--- fault.c
// CHECK:     define {{.*}} @start(
// CHECK-NOT: {{^}}}
// CHECK:     alloca [16777216 x i8]
void fill(char *);
void start(void) {
#pragma omp target
  {
    char large[1 << 24];
    fill(large);
  }
}

;--- input.ll
target triple = "x86_64-unknown-linux-gnu"

; CHECK: define void @__omp_offloading_large() [[LARGE:#[0-9]+]]
define void @__omp_offloading_large() alwaysinline {
  %array = alloca [16777216 x i8]
  ret void
}

; CHECK: define void @__omp_offloading_small() [[SMALL:#[0-9]+]]
define void @__omp_offloading_small() alwaysinline {
  %array = alloca [16 x i8]
  ret void
}

; CHECK-DAG: attributes [[LARGE]] = { noinline }
; CHECK-DAG: attributes [[SMALL]] = { alwaysinline }
