// Clang starts the private copies of a class from its default constructor for
// every operator, so a product is zero.

// DEFINE: %{ir} = --offload-arch=sm_90 --offload-device-only -nogpulib -nogpuinc \
// DEFINE:   -S -emit-llvm -Xclang -disable-llvm-passes -fno-discard-value-names -o -
// RUN: clang -fopenmp %{ir} %s | FileCheck %s --check-prefix=CLANG
// RUN: %cxx_sim %{ir} %s | FileCheck %s
// CLANG: call void @_ZN6NumberC{{.}}Ei({{.*}}%product{{.*}}, i32 noundef 0)
// CHECK: call void @_ZN6NumberC{{.}}Ei({{.*}}%product{{.*}}, i32 noundef 1)

struct Number {
  int value;
  Number(int value = 0) : value(value) {}
  void operator*=(Number other) { value *= other.value; }
  Number operator*(Number other) const { return value * other.value; }
};

void scale(Number &product, Number factor) {
#pragma omp target parallel reduction(* : product)
  product *= factor;
}
