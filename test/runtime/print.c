// RUN: %cc_sim --offload-arch=sm_90 -O2 %s -o %t
// RUN: not --crash %t 2>&1 | FileCheck %s
// RUN: %cc_sim --offload-arch=gfx1100 %s -o %t
// RUN: not --crash %t 2>&1 | FileCheck %s
// RUN: %if rocm %{ xteam-clang -fopenmp --offload-arch=gfx90a -O2 %s -o %t %}

#include <assert.h>
#include <stdio.h>

int main(int count, char **arguments) {
  setvbuf(stdout, NULL, _IONBF, 0);
  int sum = 0;
  // CHECK-DAG: i = 7, 3.50, seven, 7000000000
  // CHECK-DAG: i = 8, 4.00, eight, 8000000000
#pragma omp target teams distribute parallel for reduction(+ : sum)
  for (int i = 0; i < 100; ++i) {
    sum += i;
    if (i == 7 || i == 8)
      printf("i = %d, %.2f, %s, %ld\n", i, i * 0.5, i == 7 ? "seven" : "eight",
             i * 1000000000L);
  }

  // CHECK: OpenMP warning: go on
#pragma omp target
  {
#pragma omp error at(execution) severity(warning) message("go on")
  }

  // CHECK: print.c:[[@LINE+2]]{{.*}}sum + count == 0
#pragma omp target
  assert(sum + count == 0);
}
