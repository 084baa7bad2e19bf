// What the pass says about each kind of loop.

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

void refused(int n) {
  // CHECK: :[[@LINE+1]]:1: remark: reduction not fused: it has no distribute loop
#pragma omp target teams reduction(+ : sum)
  sum += 1;

  // CHECK: :[[@LINE+1]]:1: remark: {{.*}} it mixes 'distribute' and 'distribute parallel for' loops
#pragma omp target teams reduction(+ : sum)
  {
#pragma omp distribute
    for (int i = 0; i < n; ++i)
      sum += x[i];
#pragma omp distribute parallel for reduction(+ : sum)
    for (int i = 0; i < n; ++i)
      sum += x[i];
  }

  // CHECK: :[[@LINE+1]]:1: remark: {{.*}} it calls 'elsewhere', which may tell one thread from another, in a plain 'distribute' loop
#pragma omp target teams distribute reduction(+ : sum)
  for (int i = 0; i < n; ++i)
    sum += elsewhere(i);

  // CHECK: :[[@LINE+1]]:1: remark: {{.*}} an inner parallel region has a 'num_threads' or 'if' clause
#pragma omp target teams distribute reduction(+ : sum)
  for (int row = 0; row < n; ++row)
#pragma omp parallel for num_threads(n) reduction(+ : sum)
    for (int i = 0; i < n; ++i)
      sum += x[i];

  // CHECK: :[[@LINE+1]]:1: remark: {{.*}} a parallel region may write to a variable of its team
#pragma omp target teams distribute reduction(+ : sum)
  for (int row = 0; row < n; ++row) {
    double shared[64];
#pragma omp parallel for
    for (int i = 0; i < 64; ++i)
      shared[i] = x[i];
    sum += shared[row % 64];
  }

  // CHECK: :[[@LINE+1]]:1: remark: {{.*}} each thread would need 72000 bytes for its reduction items
#pragma omp target teams distribute parallel for reduction(+ : x)
  for (int i = 0; i < n; ++i)
    x[k[i]] += x[i];
}
