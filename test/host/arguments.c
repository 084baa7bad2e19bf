// A fused kernel never starts with other arguments than it takes.
//
// RUN: %cc_sim --offload-arch=sm_90 -O1 %s -o %t
// RUN: not %t 2>&1 | FileCheck %s
// CHECK: xteam: error: {{.*}}_main_{{.*}} takes 1 variables, but the host passes 2

int main(int Count, char **Words) {
  long Sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : Sum)
  for (int I = 0; I < 100; ++I) {
    ++Sum;
#ifndef __NVPTX__
    Sum += Count;
#endif
  }
  return Sum != 100;
}
