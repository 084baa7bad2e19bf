; Clang insists on vectorising a `simd` loop on a GPU. It also declares the
; iterations independent, though they all update one copy of an array item.

; RUN: rm -rf %t && split-file %s %t
; RUN: clang -fopenmp --offload-arch=sm_90 --offload-device-only -nogpulib -nogpuinc \
; RUN:   -fno-discard-value-names -S -emit-llvm %t/fault.c -o - \
; RUN:   | FileCheck %s --check-prefix=FAULT
; RUN: %opt -passes=xteam-simd-hints -S %t/code.ll | FileCheck %s

;--- fault.c
// FAULT: store i32 %inc, ptr %arrayidx{{.*}}, !llvm.access.group ![[GROUP:[0-9]+]]
// FAULT-DAG: !{!"llvm.loop.parallel_accesses", ![[GROUP]]}
// FAULT-DAG: !{!"llvm.loop.vectorize.enable", i1 true}
void histogram(void) {
  int bins[3] = {0};
#pragma omp target simd reduction(+ : bins)
  for (int i = 0; i < 9; ++i)
    ++bins[i % 3];
}

;--- code.ll
target triple = "nvptx64-nvidia-cuda"

; CHECK: br i1 %again, {{.*}} !llvm.loop ![[LOOP:[0-9]+]]
; CHECK: ![[LOOP]] = distinct !{![[LOOP]], ![[KEPT:[0-9]+]]}
; CHECK: ![[KEPT]] = !{!"llvm.loop.mustprogress"}
define void @repeat(i1 %again) {
  br label %loop
loop:
  br i1 %again, label %loop, label %done, !llvm.loop !1
done:
  ret void
}

!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}
!1 = distinct !{!1, !2, !3, !4}
!2 = !{!"llvm.loop.mustprogress"}
!3 = !{!"llvm.loop.vectorize.enable", i1 true}
!4 = !{!"llvm.loop.parallel_accesses", !5}
!5 = distinct !{}
