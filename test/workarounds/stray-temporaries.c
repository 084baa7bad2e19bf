// Clang puts the temporaries of a combiner on the stack of the function that
// holds the reduction. Such IR has no valid text, so this test starts from C.

// RUN: clang -fopenmp --offload-arch=gfx90a --offload-device-only -nogpulib -nogpuinc \
// RUN:   -fno-discard-value-names -S -emit-llvm %s -o %t.ll
// RUN: not opt -disable-output %t.ll 2>&1 | FileCheck %s --check-prefix=FAULT
// FAULT: use of undefined value '%coerce

// RUN: %cc_sim --offload-arch=gfx90a -O2 %s -o %t && %t
// RUN: %cc_sim --offload-arch=gfx90a -O2 --xteam-plain %s -o %t && %t

int main(void) {
  _Complex float Product = 3, Turn = __builtin_complex(0.0F, 1.0F);
#pragma omp target teams distribute parallel for reduction(* : Product)
  for (int I = 0; I < 1002; ++I)
    Product *= Turn;
  return Product != -3;
}
