// xteam-reduce alone, on code as clang makes it. A second run changes nothing.

// DEFINE: %{device} = clang -fopenmp -nogpulib --offload-device-only -O1 \
// DEFINE:   -Xclang -disable-llvm-passes -S -emit-llvm %s -o %t.ll
// DEFINE: %{check} = %opt -passes=xteam-reduce -S < %t.ll > %t.once.ll && \
// DEFINE:   FileCheck %s --implicit-check-not='call {{.*}}@__kmpc_{{.*(reduce|static_init|parallel)}}' < %t.once.ll && \
// DEFINE:   %opt -passes=xteam-reduce -S < %t.once.ll | diff -I preds - %t.once.ll
// RUN: %{device} --offload-arch=sm_90 --cuda-feature=+ptx78 && %{check}
// RUN: %{device} --offload-arch=gfx90a -g && %{check}

// CHECK-LABEL: define {{.*}}_dot_l{{[0-9]+}}_xteam_
// CHECK-COUNT-4: load <2 x double>, {{.*}} align 16
double dot(const double *x, const double *y, int n) {
  double sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum)
  for (int i = 0; i < n; ++i)
    sum += x[i] * y[i];
  return sum;
}

// CHECK-LABEL: define {{.*}}_bytes_l{{[0-9]+}}_xteam_
// CHECK-COUNT-4: load <16 x i8>, {{.*}} align 16
unsigned long bytes(const unsigned char *x, unsigned long n) {
  unsigned long sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum)
  for (unsigned long i = 0; i < n; ++i)
    sum += x[i];
  return sum;
}
