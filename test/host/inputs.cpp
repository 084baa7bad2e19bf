// Small objects that a kernel only reads travel with the launch, and their
// pointers are translated as libomptarget would. The host's arrays are changed
// after they are mapped, so a pointer that is left alone gives a wrong sum.
//
// RUN: %cxx_sim --offload-arch=gfx90a -O1 -Wno-openmp-mapping %s -o %t
// RUN: XTEAM_TRACE=1 %t 2>&1 | FileCheck %s
// RUN: XTEAM_WAIT=block %t
// RUN: %cxx_sim --offload-arch=gfx90a -O1 -Wno-openmp-mapping --xteam-plain %s -o %t && %t
// RUN: %if gpu %{ xteam-clang++ -fopenmp --offload-arch=%gpu_arch -O2 %s -o %t && %t %}

#include <cassert>
#include <omp.h>

constexpr int N = 100;

template <typename Term> static long sumOf(Term Value) {
  long S = 0;
#pragma omp target teams distribute parallel for reduction(+ : S)
  for (int I = 0; I < N; ++I)
    S += Value(I);
  return S;
}

struct Scaled {
  long Factor;
  long *Data;

  long sum() const {
    long S = 0;
#pragma omp target teams distribute parallel for reduction(+ : S)              \
    map(to : Data[2 : N - 2])
    for (int I = 2; I < N; ++I)
      S += Factor * Data[I];
    return S;
  }
};

struct Mapped {
  long *Data;
};
#pragma omp declare mapper(Mapped M) map(to : M, M.Data[0 : N])

int main() {
  long Array[N], *Ones = Array;
  for (long &Each : Array)
    Each = 1;

  // The data is absent, so the construct copies it and takes it away again.
  // CHECK: Scaled{{.*}} inputs=1
  Scaled Object = {3, Ones};
  assert(Object.sum() == 3 * (N - 2));
  assert(!omp_target_is_present(Ones + 2, 0) && Object.Data == Ones);

  // CHECK-NEXT: pinned=0/1 inputs=0
  Mapped WithMapper = {Ones};
  long S = 0;
#pragma omp target teams distribute parallel for reduction(+ : S)              \
    map(to : WithMapper)
  for (int I = 0; I < N; ++I)
    S += WithMapper.Data[I];
  assert(S == N);

#pragma omp target enter data map(to : Ones[0 : N])
  for (long &Each : Array)
    Each = -1000;

  // CHECK-NEXT: Scaled{{.*}} inputs=1
  assert(Object.sum() == 3 * (N - 2));

  // CHECK-NEXT: sumOf{{.*}} inputs=1
  long *Null = nullptr;
  assert(sumOf([Ones, Null, Factor = 5L](int I) {
           return Null ? 0 : Factor * Ones[I];
         }) == 5 * N);

  // An object that is on the device keeps the values that it has there.
  // CHECK-NEXT: Scaled{{.*}} inputs=0
#pragma omp target data map(to : Object, Object.Data[0 : N])
  {
    Object.Factor = 7;
    assert(Object.sum() == 3 * (N - 2));
  }

  // A private copy comes from the host even then.
  // CHECK-NEXT: inputs=1
  long Weights[2] = {1, 2};
#pragma omp target data map(to : Weights)
  {
    Weights[1] = 4;
    S = 0;
#pragma omp target teams distribute parallel for reduction(+ : S)              \
    firstprivate(Weights)
    for (int I = 0; I < N; ++I)
      S += Weights[1];
    assert(S == 4 * N);
  }

  // What the kernel writes through another pointer must come back.
  // CHECK-NEXT: inputs=0
  long *First = &Weights[0];
  S = 0;
#pragma omp target teams distribute parallel for reduction(+ : S)
  for (int I = 0; I < N; ++I) {
    S += Weights[1];
    if (I == 0)
      *First = 9;
  }
  assert(S == 4 * N && Weights[0] == 9);

#pragma omp target exit data map(release : Ones[0 : N])
  assert(!omp_target_is_present(Ones, 0));
}
