; Clang names the entry of an `indirect` function after its file and line. For a
; static function in a header, every unit then defines the same symbol on the
; device, and the host keeps only one unit's entry.

; RUN: rm -rf %t && split-file %s %t
; RUN: clang -fopenmp --offload-arch=sm_90 --offload-device-only -nogpulib -nogpuinc \
; RUN:   -fno-discard-value-names -S -emit-llvm %t/fault.c -o - \
; RUN:   | FileCheck %s --check-prefix=FAULT
; RUN: clang -fopenmp --offload-arch=sm_90 --offload-host-only -nogpulib -nogpuinc \
; RUN:   -S -emit-llvm %t/fault.c -o - | FileCheck %s --check-prefix=HOST-FAULT
; RUN: %opt -passes=xteam-indirect-entries -S %t/code.ll | FileCheck %s
; RUN: %opt -passes=xteam-indirect-entries -S %t/host.ll | FileCheck %s --check-prefix=HOST

;--- fault.c
// FAULT: @__omp_offloading_{{[0-9a-f]+_[0-9a-f]+}}_one_l{{[0-9]+}} = protected constant ptr @one
// HOST-FAULT: @.offloading.entry.__omp_offloading_{{[0-9a-f]+_[0-9a-f]+}}_one_l{{[0-9]+}} = weak {{.*}} ptr @one,
static int one(void) { return 1; }
#pragma omp declare target to(one) indirect

void run(void) {
#pragma omp target
  one();
}

;--- host.ll
target triple = "x86_64-unknown-linux-gnu"

; HOST: @own.entry = internal constant
; HOST: @common.entry = weak constant
; HOST: @llvm.used = appending global [1 x ptr] [ptr @own.entry]
%Entry = type { i64, i16, i16, i32, ptr, ptr, i64, i64, ptr }
@own.entry = weak constant %Entry { i64 0, i16 1, i16 1, i32 8, ptr @own, ptr null, i64 8, i64 0, ptr null },
  section "llvm_offload_entries"
@common.entry = weak constant %Entry { i64 0, i16 1, i16 1, i32 8, ptr @common, ptr null, i64 8, i64 0, ptr null },
  section "llvm_offload_entries"

define internal void @own() {
  ret void
}

declare void @common()

;--- code.ll
target triple = "nvptx64-nvidia-cuda"

; CHECK: @__omp_offloading_1_2_own_l3 = weak_odr protected constant ptr @own
@__omp_offloading_1_2_own_l3 = protected constant ptr @own

define internal void @own() {
  ret void
}

!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}
