// Launches that overlap never share scratch or results, and the steady state
// asks libomptarget for no memory and no copy.
//
// DEFINE: %{build} = -O2 %s -o %t \
// DEFINE:   -Wl,--wrap=omp_target_alloc,--wrap=llvm_omp_target_alloc_host
// RUN: %cc_sim --offload-arch=gfx1100 %{build}
// RUN: LIBOMPTARGET_INFO=32 %t 2>&1 | not grep 'Copying.*Size=8,'
// RUN: XTEAM_WAIT=block %t
// RUN: %if gpu %{ xteam-clang -fopenmp --offload-arch=%gpu_arch %{build} %}
// RUN: %if gpu %{ %t %}

#include <assert.h>
#include <stdatomic.h>
#include <stddef.h>

static atomic_int Allocations;

#define COUNT_CALLS(Function)                                                  \
  void *__real_##Function(size_t Bytes, int Device);                           \
  void *__wrap_##Function(size_t Bytes, int Device) {                          \
    ++Allocations;                                                             \
    return __real_##Function(Bytes, Device);                                   \
  }
COUNT_CALLS(omp_target_alloc)
COUNT_CALLS(llvm_omp_target_alloc_host)

enum { Launches = 1000, N = 200 };

static long expected(int Launch) {
  return Launch + 1L * Launch * N * (N - 1) / 2;
}

static void start(long *Sum, int Launch) {
  *Sum = Launch;
#pragma omp target teams distribute parallel for nowait num_teams(3)           \
    thread_limit(4) reduction(+ : Sum[0 : 1])
  for (int I = 0; I < N; ++I)
    Sum[0] += 1L * Launch * I;
}

static void runAndCheck(int Launch) {
  long Sum = Launch;
#pragma omp target teams distribute parallel for num_teams(2 + Launch % 3)     \
    thread_limit(4) reduction(+ : Sum)
  for (int I = 0; I < N; ++I)
    Sum += 1L * Launch * I;
  assert(Sum == expected(Launch));
}

int main(void) {
  // A launch may start while the kernel before it is ending.
  runAndCheck(0);
  runAndCheck(1);
  int AfterFirst = Allocations;
  for (int Launch = 0; Launch < 20; ++Launch)
    runAndCheck(Launch);
  assert(AfterFirst > 0 && Allocations == AfterFirst);

  static long Sums[Launches];
  for (int Launch = 0; Launch < Launches; ++Launch)
    start(&Sums[Launch], Launch);
#pragma omp parallel for num_threads(8)
  for (int Launch = 0; Launch < Launches; ++Launch)
    runAndCheck(Launch);
#pragma omp taskwait
  for (int Launch = 0; Launch < Launches; ++Launch)
    assert(Sums[Launch] == expected(Launch));
  assert(Allocations < 200);
}
