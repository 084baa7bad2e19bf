// Under XTEAM_REPRODUCIBLE=1 an ill-conditioned sum has the same bits on every
// target, whether or not its kernel was fused.
//
// RUN: export XTEAM_REPRODUCIBLE=1 XTEAM_TRACE=1
// RUN: %cc_sim --offload-arch=sm_90 -O2 %s -o %t
// RUN: %t 2>&1 > %t.bits | FileCheck %s
// RUN: %cc_sim --offload-arch=gfx90a -O2 %s -o %t && %t | diff - %t.bits
// RUN: %cc_sim --offload-arch=gfx1100 -O2 %s -o %t && %t | diff - %t.bits
// RUN: %if gpu %{ xteam-clang -fopenmp --offload-arch=%gpu_arch -O2 %s -o %t %}
// RUN: %if gpu %{ %t | diff - %t.bits %}

#include <omp.h>
#include <stdio.h>

static float term(unsigned I) {
  unsigned Bits = (I + 1) * 2654435761U;
  return (int)Bits >> (Bits >> 8 & 15);
}

int main(void) {
  // CHECK: trip=100 strategy=one-team {{.*}} from=reproducible
  // CHECK: trip=30000 strategy=last-team {{.*}} from=reproducible
  for (int N = 100; N <= 30000; N *= 300) {
    float Sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : Sum)
    for (int I = 0; I < N; ++I)
      Sum += term(I);
    printf("%a\n", Sum);
  }

  // CHECK: strategy=last-team grid=5x
  float Sum = 0;
#pragma omp target teams num_teams(5) reduction(+ : Sum)
#pragma omp parallel reduction(+ : Sum)
  Sum += term(omp_get_team_num() * 1000 + omp_get_thread_num());
  printf("%a\n", Sum);

  // An ordered loop is not fused.
  // CHECK: strategy=plain grid=5x64
  Sum = 0;
#pragma omp target teams num_teams(5) reduction(+ : Sum)
#pragma omp parallel for ordered schedule(static, 1) reduction(+ : Sum)
  for (int I = 0; I < 200; ++I)
    Sum += term(omp_get_team_num() * 1000 + I);
  printf("%a\n", Sum);
}
