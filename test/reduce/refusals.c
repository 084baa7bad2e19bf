// Why the pass leaves a kernel alone.

// RUN: %cc_sim --offload-arch=gfx90a -gline-tables-only -O1 -w \
// RUN:   --offload-device-only -S -emit-llvm %s -o %t.ll -fno-caret-diagnostics \
// RUN:   -Rpass=xteam-reduce -Rpass-missed=xteam-reduce 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=remark:

#include <omp.h>

#pragma omp begin declare target
double elsewhere(int);
#pragma omp end declare target

double x[9000], sum;
int k[9000], *addresses[9000];

void refused(int n) {
  // CHECK: :[[@LINE+1]]:1: remark: reduction not fused: it has no distribute loop
#pragma omp target teams reduction(+ : sum)
  sum += 1;

  // CHECK: :[[@LINE+1]]:1: remark: {{.*}} it calls 'elsewhere', which may tell one thread from another, in a plain 'distribute' loop
#pragma omp target teams distribute reduction(+ : sum)
  for (int i = 0; i < n; ++i)
    sum += elsewhere(i);

  // CHECK: :[[@LINE+1]]:1: remark: {{.*}} its threads share 72000 bytes of the team's variables
#pragma omp target teams distribute reduction(+ : sum)
  for (int row = 0; row < n; ++row) {
    double shared[9000];
#pragma omp parallel for
    for (int i = 0; i < 9000; ++i)
      shared[i] = x[i];
    sum += shared[k[row]];
  }

  // CHECK: :[[@LINE+1]]:1: remark: {{.*}} each thread would need 72000 bytes for its reduction items
#pragma omp target teams distribute parallel for reduction(+ : x)
  for (int i = 0; i < n; ++i)
    x[k[i]] += x[i];
}

void observers(int n) {
  // CHECK: :[[@LINE+1]]:1: remark: {{.*}} it calls 'elsewhere', {{.*}} outside its parallel regions
#pragma omp target teams reduction(+ : sum)
  {
    sum += elsewhere(0);
#pragma omp distribute parallel for reduction(+ : sum)
    for (int i = 0; i < n; ++i)
      sum += x[i];
  }

  // CHECK: :[[@LINE+1]]:1: remark: {{.*}} it calls 'elsewhere', {{.*}} under 'num_threads' or 'if'
#pragma omp target teams distribute parallel for num_threads(n)
  for (int i = 0; i < n; ++i)
    x[i] = elsewhere(i);

  // CHECK: :[[@LINE+1]]:1: remark: {{.*}} it calls 'elsewhere', {{.*}} in a plain 'parallel' region
#pragma omp target teams
#pragma omp parallel
  elsewhere(0);

  // CHECK: :[[@LINE+1]]:1: remark: {{.*}} it can tell its threads apart, and the launch cannot know their number
#pragma omp target teams
#pragma omp parallel num_threads(k[0])
  x[omp_get_thread_num()] = 1;

  // CHECK: :[[@LINE+1]]:1: remark: {{.*}} it may wait for another team outside its parallel regions
#pragma omp target teams distribute
  for (int row = 0; row < n; ++row) {
    while (k[row]) {
#pragma omp flush
    }
#pragma omp parallel for
    for (int i = 0; i < n; ++i)
      x[i] = row;
  }

  // CHECK: :[[@LINE+1]]:1: remark: {{.*}} it stores the address of a local variable
#pragma omp target teams distribute
  for (int i = 0; i < n; ++i) {
    int local = i;
    addresses[i] = &local;
  }
}

void directives(int n) {
  // CHECK: :[[@LINE+1]]:1: remark: {{.*}} it has a 'lastprivate' clause on a combined loop whose threads cannot be regrouped
#pragma omp target teams distribute parallel for num_threads(n) lastprivate(sum)
  for (int i = 0; i < n; ++i)
    sum = omp_get_thread_num();

  // CHECK: :[[@LINE+1]]:1: remark: {{.*}} a loop is ordered
#pragma omp target teams distribute
  for (int row = 0; row < n; ++row)
#pragma omp parallel for ordered
    for (int i = 0; i < n; ++i)
      x[row * n + i] = i;
}

void variables(int n, int count) {
  // CHECK: :[[@LINE+1]]:1: remark: {{.*}} its threads share a variable that is not mapped
#pragma omp target teams distribute parallel for num_teams(1)
  for (int i = 0; i < n; ++i) {
#pragma omp critical
    k[i] = ++count;
  }

  // CHECK: :[[@LINE+1]]:1: remark: {{.*}} its code outside parallel regions has side effects
#pragma omp target teams distribute
  for (int row = 0; row < n; ++row) {
    const int first = __atomic_fetch_add(k, n, __ATOMIC_RELAXED);
#pragma omp parallel for
    for (int i = 0; i < n; ++i)
      x[first + i] = row;
  }

  // CHECK: :[[@LINE+1]]:1: remark: {{.*}} a team has an array whose length is not a constant
#pragma omp target teams distribute
  for (int row = 0; row < n; ++row) {
    double weights[count];
    weights[row % count] = row;
#pragma omp parallel for
    for (int i = 0; i < n; ++i)
      x[i] = weights[row % count];
  }

  // CHECK: :[[@LINE+1]]:1: remark: {{.*}} each thread would need its own 400{{..}} bytes of the team's variables
#pragma omp target teams distribute reduction(+ : sum)
  for (int i = 0; i < n; ++i) {
    double table[5000];
    table[k[i]] = x[i];
    sum += table[k[i + 1]];
  }
}
