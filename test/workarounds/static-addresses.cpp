// In a target region, clang binds a reference to a static variable's own
// symbol, which the device lacks, and not to its mapped copy.

// DEFINE: %{ir} = --offload-arch=sm_90 --offload-device-only -nogpulib -nogpuinc \
// DEFINE:   -S -emit-llvm -Xclang -disable-llvm-passes -fno-discard-value-names -o -
// RUN: clang -fopenmp %{ir} %s | FileCheck %s --check-prefix=CLANG
// RUN: %cxx_sim %{ir} %s | FileCheck %s --implicit-check-not=@table
// CLANG: @table = external
// CLANG: store i32 7, ptr {{.*}}@table
// CHECK: [[FIRST:%.*]] = load ptr, ptr %first
// CHECK: store i32 7, ptr [[FIRST]]

int table[4];

void fill() {
#pragma omp target map(table)
  {
    int &first = table[0];
    first = 7;
  }
}
