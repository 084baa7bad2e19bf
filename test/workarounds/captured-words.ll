; Clang stores the word that brings a region its float as a `long`, and reads it
; as a `float`. Type-based alias analysis may then take the read to miss the store.

; RUN: rm -rf %t && split-file %s %t
; RUN: clang -fopenmp -O1 -fno-discard-value-names -Xclang -disable-llvm-passes \
; RUN:   -S -emit-llvm %t/fault.c -o - | FileCheck %s --check-prefix=FAULT
; RUN: %opt -passes=xteam-captured-words -S %t/code.ll | FileCheck %s
; RUN: xteam-clang -fopenmp -O1 -fno-discard-value-names -mllvm -print-before=inferattrs \
; RUN:   -c %t/fault.c -o %t/fault.o 2>&1 | FileCheck %s --check-prefix=PLUGIN

;--- fault.c
// FAULT: store i64 %limit, ptr %limit.addr, align 8, !tbaa ![[TAG:[0-9]+]]
// FAULT-DAG: ![[TAG]] = !{![[LONG:[0-9]+]],
// FAULT-DAG: ![[LONG]] = !{!"long",
// PLUGIN: store i64 %limit, ptr %limit.addr, align 8{{$}}
const float *larger(const float *, const float *);

void clamp(float *x, float limit) {
#pragma omp parallel for firstprivate(limit)
  for (int i = 0; i < 100; ++i)
    x[i] = *larger(&limit, x + i);
}

;--- code.ll
; CHECK-LABEL: define void @clamp.omp_outlined(
; CHECK: store i64 %word, ptr %slot, align 8{{$}}
define void @clamp.omp_outlined(i64 %word, ptr %slot) {
  store i64 %word, ptr %slot, align 8, !tbaa !0
  ret void
}

; CHECK-LABEL: define void @ordinary(
; CHECK: store i64 %word, ptr %slot, align 8, !tbaa
define void @ordinary(i64 %word, ptr %slot) {
  store i64 %word, ptr %slot, align 8, !tbaa !0
  ret void
}

!0 = !{!1, !1, i64 0}
!1 = !{!"long", !2, i64 0}
!2 = !{!"root"}
