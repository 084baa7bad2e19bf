// A serial loop that strides over the team's threads has several loads in
// flight. One that may leave early loads only what it reaches.

// RUN: %cc_sim --offload-arch=gfx90a --offload-device-only -O1 -S -emit-llvm %s -o - \
// RUN:   | FileCheck %s

#include <omp.h>

// CHECK-LABEL: define {{.*}}_strides_l
// CHECK: load float
// CHECK-NOT: {{fadd|br }}
// CHECK: load float
// CHECK-NOT: {{fadd|br }}
// CHECK: load float
// CHECK-NOT: {{fadd|br }}
// CHECK: load float
// CHECK: fadd float
void strides(const float *x, float *sums, int n) {
#pragma omp target teams num_teams(1)
#pragma omp parallel
  {
    float sum = 0;
    for (int i = omp_get_thread_num(); i < n; i += omp_get_num_threads())
      sum += x[i];
    sums[omp_get_thread_num()] = sum;
  }
}

// CHECK-LABEL: define {{.*}}_leaves_l
// CHECK: load float
// CHECK-NOT: load float
void leaves(const float *x, float *sums, int n) {
#pragma omp target teams num_teams(1)
#pragma omp parallel
  {
    float sum = 0;
    for (int i = omp_get_thread_num(); i < n; i += omp_get_num_threads()) {
      sum += x[i];
      if (sum < 0)
        break;
    }
    sums[omp_get_thread_num()] = sum;
  }
}
