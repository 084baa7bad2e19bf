// The word that brings a region its float is stored without a type, or a read
// through `larger` could be taken to miss it.

// RUN: clang -fopenmp -O1 -fno-discard-value-names -Xclang -disable-llvm-passes -S -emit-llvm %s -o - \
// RUN:   | FileCheck %s --check-prefix=CLANG
// RUN: xteam-clang -fopenmp -O1 -fno-discard-value-names -mllvm -print-before=inferattrs -c %s -o %t.o 2>&1 \
// RUN:   | FileCheck %s
// CLANG: store i64 %limit, ptr %limit.addr, align 8, !tbaa
// CHECK: store i64 %limit, ptr %limit.addr, align 8{{$}}

const float *larger(const float *, const float *);

void clamp(float *x, float limit) {
#pragma omp parallel for firstprivate(limit)
  for (int i = 0; i < 100; ++i)
    x[i] = *larger(&limit, x + i);
}
