// Clang passes a firstprivate scalar in one word, even a wider one that is
// named by a reference.

// DEFINE: %{ir} = --offload-arch=sm_90 --offload-device-only -nogpulib -nogpuinc \
// DEFINE:   -S -emit-llvm -Xclang -disable-llvm-passes -fno-discard-value-names -o -
// RUN: clang -fopenmp %{ir} %s | FileCheck %s --check-prefix=CLANG
// RUN: %cxx_sim %{ir} %s | FileCheck %s
// CLANG: define {{.*}}_omp_outlined({{.*}}i64 noundef %wide
// CHECK: define {{.*}}_omp_outlined({{.*}}dereferenceable(16) %wide

void copy(__int128 &wide, __int128 *out) {
#pragma omp target map(wide, out[0 : 1])
#pragma omp parallel firstprivate(wide) num_threads(1)
  *out = wide;
}
