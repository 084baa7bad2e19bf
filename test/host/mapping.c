// The short cut for results must not change what a program sees. Each case
// asserts OpenMP's semantics, with and without it; the trace shows which route
// each launch took.
//
// RUN: %cc_sim --offload-arch=gfx90a -O1 %s -o %t
// RUN: XTEAM_TRACE=1 %t 2>&1 | FileCheck %s
// RUN: XTEAM_TRACE=1 XTEAM_WAIT=poll %t 2>&1 | FileCheck %s
// RUN: not --crash %t absent 2>&1 | FileCheck %s --check-prefix=ABSENT
// RUN: %cc_sim --offload-arch=sm_90 -O1 --xteam-plain %s -o %t.plain
// RUN: XTEAM_TRACE=1 %t.plain 2>&1 | count 0

#include <assert.h>
#include <omp.h>

enum { N = 300, Sum = N * (N - 1) / 2 };

#define PRAGMA(...) _Pragma(#__VA_ARGS__)
#define ADD_TO(Item, ...)                                                      \
  PRAGMA(omp target teams distribute parallel for __VA_ARGS__)                 \
  for (int I = 0; I < N; ++I)                                                  \
  Item += I

// CHECK: _fresh_{{.*}} trip=300 strategy=one-team {{.*}} pinned=2/2
static void fresh(void) {
  long S = 5;
  char Odd = 1;
#pragma omp target teams distribute parallel for reduction(+ : S)              \
    reduction(^ : Odd) map(always, tofrom : S)
  for (int I = 0; I < N; ++I) {
    S += I;
    Odd ^= I == 7 ? 2 : 0;
  }
  assert(S == 5 + Sum && Odd == 3);
  assert(!omp_target_is_present(&S, 0));
}

// CHECK-COUNT-3: _resident_{{.*}} pinned=0/1
static void resident(void) {
  long S = 5;
#pragma omp target data map(to : S)
  {
    S = -1;
    ADD_TO(S, reduction(+ : S));
    ADD_TO(S, reduction(+ : S) map(present, tofrom : S));
    assert(S == -1);
#pragma omp target update from(S)
    assert(S == 5 + 2 * Sum);
    S = 7;
    ADD_TO(S, reduction(+ : S) map(always, tofrom : S));
    assert(S == 7 + Sum);
  }
}

// CHECK: _oneWay_{{.*}} pinned=0/1
static void oneWay(void) {
  long S = 5;
  ADD_TO(S, reduction(+ : S) map(to : S));
  assert(S == 5);
}

// CHECK: _section_{{.*}} pinned=1/1
static void section(void) {
  long Array[6] = {1, 2, 3, 4, 5, 6}, *P = Array;
  ADD_TO(P[2 + I % 2], reduction(+ : P [2:2]));
  assert(Array[1] == 2 && Array[2] + Array[3] == 7 + Sum && Array[4] == 5);
}

// CHECK: _aliased_{{.*}} pinned=0/
static void aliased(void) {
  long Array[4] = {1, 2, 3, 4}, *Last = &Array[3];
#pragma omp target teams distribute parallel for map(Array)                    \
    reduction(+ : Array[0 : 1])
  for (int I = 0; I < N; ++I) {
    Array[0] += I;
    if (I == 0)
      *Last += 40;
  }
  assert(Array[0] == 1 + Sum && Array[3] == 44);
}

// CHECK: _otherDevice_{{.*}} device=1 {{.*}} pinned=1/1
// CHECK: _otherDevice_{{.*}} device=2 {{.*}} pinned=1/1
static void otherDevice(void) {
  long S = 5;
#pragma omp target data map(to : S)
  {
    ADD_TO(S, reduction(+ : S) device(1));
    omp_set_default_device(2);
    ADD_TO(S, reduction(+ : S));
    omp_set_default_device(0);
  }
  assert(S == 5 + 2 * Sum);
}

// CHECK-NOT: _onHost_
static void onHost(int Never) {
  long S = 5;
  ADD_TO(S, reduction(+ : S) if (target : Never));
  ADD_TO(S, reduction(+ : S) device(omp_get_initial_device()));
  assert(S == 5 + 2 * Sum);
}

// CHECK-COUNT-2: _dependent_{{.*}} pinned=1/1
static void dependent(void) {
  long S = 5;
  ADD_TO(S, reduction(+ : S) nowait depend(inout : S));
#pragma omp task depend(inout : S) shared(S)
  S *= 2;
  ADD_TO(S, reduction(+ : S) nowait depend(inout : S));
#pragma omp taskwait
  assert(S == 10 + 3 * Sum);
}

// ABSENT: required by 'present' map type modifier does not exist
static void absent(void) {
  long S = 5;
  ADD_TO(S, reduction(+ : S) map(present, tofrom : S));
}

int main(int Count, char **Words) {
  if (Count > 1)
    absent();
  fresh();
  resident();
  oneWay();
  section();
  aliased();
  otherDevice();
  onHost(Count > 1);
  dependent();
}
