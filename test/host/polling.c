// A launch that returns on the kernel's own word must leave the program as one
// that waited for the driver would.
//
// RUN: %cc_sim --offload-arch=sm_90 -O2 %s -o %t
// RUN: XTEAM_WAIT=poll XTEAM_TRACE=1 %t 3 2>&1 | FileCheck %s
// RUN: %if gpu %{ xteam-clang -fopenmp --offload-arch=%gpu_arch -O2 %s -o %t %}
// RUN: %if gpu %{ XTEAM_WAIT=poll %t 20000 && not --crash %t 0 %}

#include <assert.h>
#include <omp.h>
#include <stdlib.h>

void *llvm_omp_target_alloc_host(size_t Bytes, int Device);

enum { N = 5000 };

static long fill(long *Out, long Value) {
  long S = 1;
#pragma omp target teams distribute parallel for is_device_ptr(Out)            \
    reduction(+ : S)
  for (int I = 0; I < N; ++I)
    S += Out[I] = Value;
  return S;
}

static long sum(const long *In, long Count) {
  long S = -1;
#pragma omp target teams distribute parallel for is_device_ptr(In)             \
    reduction(+ : S)
  for (long I = 0; I < Count; ++I)
    S += In[I];
  return S;
}

static long sumMapped(const long *In) {
  long S = 0;
#pragma omp target teams distribute parallel for map(to : In[0 : N])           \
    reduction(+ : S)
  for (int I = 0; I < N; ++I)
    S += In[I];
  return S;
}

int main(int Count, char **Words) {
  long Rounds = strtol(Words[Count - 1], NULL, 10);
  long *OnDevice = omp_target_alloc(N * sizeof(long), 0);
  long *OnHost = llvm_omp_target_alloc_host(N * sizeof(long), 0);
  // A kernel that faults never sends word.
  if (Rounds == 0)
    return sum(NULL, N) == 0;

  // CHECK: _fill_{{.*}} wait=poll
  // CHECK: _sum_{{.*}} wait=poll
  for (long Round = 0; Round < Rounds; ++Round) {
    assert(fill(OnDevice, Round) == 1 + N * Round);
    assert(sum(OnDevice, N) == N * Round - 1);
    assert(sum(OnDevice, 0) == -1);
    fill(OnHost, Round);
    for (int I = N; I-- > 0;)
      assert(OnHost[I] == Round);
  }

  // CHECK: _sumMapped_{{.*}} wait=driver
  // CHECK: _sumMapped_{{.*}} wait=poll
  static long Array[N] = {[N - 1] = 7};
  assert(sumMapped(Array) == 7);
#pragma omp target data map(to : Array)
  assert(sumMapped(Array) == 7);
  assert(!omp_target_is_present(Array, 0));

  // Each thread's construct may be all that keeps the data on the device. The
  // launch's own task must also fit in among the program's.
  for (int Threads = 1; Threads <= 4; Threads += 3) {
#pragma omp parallel num_threads(Threads)
    for (long Round = 0; Round <= Rounds / 20; ++Round) {
#pragma omp task
      assert(sumMapped(Array) == 7);
#pragma omp parallel
      assert(sum(OnDevice, 1) == Rounds - 2);
    }
    assert(!omp_target_is_present(Array, 0));
  }
}
