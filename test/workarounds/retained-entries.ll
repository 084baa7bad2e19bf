; Nothing refers to an offload entry but the bounds of its section, and clang
; does not mark it as retained. So lld's --gc-sections removes the section.

; RUN: rm -rf %t && split-file %s %t
; RUN: not clang -fopenmp --offload-arch=gfx90a -nogpulib -nogpuinc -fuse-ld=lld \
; RUN:   -Wl,--gc-sections %t/fault.c -o %t/program 2>&1 \
; RUN:   | FileCheck %s --check-prefix=FAULT
; RUN: %opt -passes=xteam-retained-entries -S %t/code.ll | FileCheck %s

;--- fault.c
// FAULT: undefined hidden symbol: __start_llvm_offload_entries
int count;
#pragma omp declare target to(count)
int main(void) { return count; }

;--- code.ll
target triple = "x86_64-unknown-linux-gnu"

; CHECK: @llvm.used = appending global [1 x ptr] [ptr @entry]
%Entry = type { i64, i16, i16, i32, ptr, ptr, i64, i64, ptr }
@entry = weak constant %Entry zeroinitializer, section "llvm_offload_entries"
@other = weak constant %Entry zeroinitializer
