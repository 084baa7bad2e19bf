// A build for no GPU starts a maximum from -inf too, unless it has promised that
// there are no infinities.

// DEFINE: %{cc} = xteam-clang -fopenmp
// RUN: %{cc} %s -o %t && %t
// RUN: %{cc} -ffinite-math-only -S -emit-llvm %s -o - -w \
// RUN:   | FileCheck %s
// CHECK: store double 0xFFEFFFFFFFFFFFFF

int main(void) {
  double top = -__builtin_inf();
#pragma omp parallel reduction(max : top)
  top += 1;
  return top != -__builtin_inf();
}
