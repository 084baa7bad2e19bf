// What the pass says about each kind of loop that it fuses.

// RUN: %cc_sim --offload-arch=gfx90a -O1 -gline-tables-only -c %s -o %t.o \
// RUN:   -Rpass=xteam-reduce -Rpass-missed=xteam-reduce -fno-caret-diagnostics 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=remark:
// RUN: %cc_sim --offload-arch=gfx90a --xteam-plain -c %s -o %t.o \
// RUN:   -Rpass=xteam-reduce -Rpass-missed=xteam-reduce 2>&1 | count 0

#include <omp.h>

#pragma omp begin declare target
double elsewhere(int);
#pragma omp end declare target

double x[9000], sum;
int k[9000], counts[256];

void fused(int n) {
  // CHECK: :[[@LINE+1]]:1: remark: reduction fused into one loop over the grid, 2 consecutive iterations at a time, {{[0-9]+}} bytes in flight; 8 bytes reduced in one team step and one grid step
#pragma omp target teams distribute parallel for reduction(+ : sum)
  for (int i = 0; i < n; ++i)
    sum += x[i];

  // CHECK: :[[@LINE+1]]:1: remark: loop fused into one loop over the grid
#pragma omp target teams distribute parallel for
  for (int i = 0; i < n; ++i)
    x[i] = i;

  // CHECK: :[[@LINE+1]]:1: remark: {{.*}} 1024 bytes of arrays kept as bins
#pragma omp target teams distribute parallel for reduction(+ : counts)
  for (int i = 0; i < n; ++i)
    ++counts[k[i]];

  // CHECK: :[[@LINE+1]]:1: remark: {{.*}} over rows, with a group of threads for each
#pragma omp target teams distribute reduction(+ : sum)
  for (int row = 0; row < n; ++row)
#pragma omp parallel for reduction(+ : sum)
    for (int i = 0; i < n; ++i)
      sum += x[row * n + i];

  // CHECK: :[[@LINE+1]]:1: remark: {{.*}} one iteration at a time because it calls 'elsewhere'
#pragma omp target teams distribute parallel for reduction(+ : sum)
  for (int i = 0; i < n; ++i)
    sum += elsewhere(i);
}

void scheduled(int n) {
  // Nothing outlasts an iteration, so nothing can tell the schedule.
  // CHECK: :[[@LINE+1]]:1: remark: {{.*}} 2 consecutive iterations at a time, {{[0-9]+}} bytes in flight; 8 bytes
#pragma omp target teams distribute parallel for reduction(+ : sum)            \
    schedule(static, 4) dist_schedule(static, 64)
  for (int i = 0; i < n; ++i)
    sum += x[i];

  // CHECK: :[[@LINE+1]]:1: remark: {{.*}} 2 consecutive iterations at a time, {{[0-9]+}} bytes in flight, in the order of its schedule if the program fixes the launch;
#pragma omp target teams distribute parallel for reduction(+ : sum)            \
    schedule(static, 1)
  for (int i = 0; i < n; ++i)
    sum += x[i] *= 2;

  // CHECK: :[[@LINE+1]]:1: remark: reduction fused into one loop over the grid, in the order of its schedule;
#pragma omp target teams distribute parallel for reduction(+ : sum)            \
    schedule(static, 4)
  for (int i = 0; i < n; ++i)
    sum += x[i] *= 2;

  // CHECK: :[[@LINE+1]]:1: remark: {{.*}} because it calls 'omp_get_thread_num', in the order of its schedule;
#pragma omp target teams distribute parallel for reduction(+ : sum)            \
    schedule(static, 4)
  for (int i = 0; i < n; ++i)
    sum += omp_get_thread_num();
}

void short_circuit(int n, int all) {
  // CHECK: :[[@LINE+1]]:1: remark: {{.*}} 4 consecutive iterations at a time
#pragma omp target teams distribute parallel for reduction(&& : all)
  for (int i = 0; i < n; ++i)
    all = all && k[i] > 0;
}

void atomics(int n, double *product) {
  // CHECK: :[[@LINE+1]]:1: remark: {{.*}} with teams kept apart because they may wait for each other
#pragma omp target teams distribute
  for (int i = 0; i < n; ++i)
    while (__atomic_load_n(&k[i], __ATOMIC_ACQUIRE))
      continue;

  // This update tries again, but waits for nobody.
  // CHECK: :[[@LINE+1]]:1: remark: loop fused into one loop over the grid [
#pragma omp target teams distribute
  for (int i = 0; i < n; ++i)
#pragma omp atomic
    *product *= x[i];
}
