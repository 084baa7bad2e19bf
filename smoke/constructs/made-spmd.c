// Generic kernels that OpenMPOpt may make SPMD, with all threads running the
// code of the main thread.
// FUSED: 4
#include "../smoke.h"

enum { THREADS = 64 };

/// No thread may find the next step's zero where it expects this step's error.
static void converge(int start) {
  int steps = 0;
#pragma omp target map(steps)
  {
    int error = start;
    while (error > 0) {
      const int last = error;
      error = 0;
#pragma omp parallel num_threads(THREADS) firstprivate(last)                   \
    reduction(max : error)
      error = last - 1;
      ++steps;
    }
  }
  CHECK_EQUAL(steps, start);
}

/// The array is cleared as a whole before two elements are set.
static void clear_then_set(int one) {
  int sum = 0;
#pragma omp target map(sum)
  {
    int sizes[16] = {one, 2};
#pragma omp parallel for reduction(+ : sum)
    for (int i = 0; i < 160; ++i)
      sum += sizes[i % 16];
  }
  CHECK_EQUAL(sum, 30);
}

__attribute__((noinline)) static void set(int *to, int value) { *to = value; }

/// One store serves a variable on the stack and a mapped one.
static void store_anywhere(int three) {
  int mapped = 0, sum = 0;
#pragma omp target map(mapped, sum)
  {
    int local = 0;
    set(&local, three);
    set(&mapped, three);
    const int step = local;
#pragma omp parallel for firstprivate(step) reduction(+ : sum)
    for (int i = 0; i < 100; ++i)
      sum += step;
  }
  CHECK(mapped == 3 && sum == 300);
}

__attribute__((noinline)) static void add(int *to, int value) { *to += value; }

/// The main threads of two kernels call one function, and only one of the
/// kernels could become SPMD.
static void share_a_function(int one) {
  int counts[4] = {0}, sum = 0;
#pragma omp target teams distribute reduction(+ : sum)
  for (int row = 0; row < 1; ++row) {
    int two = 1;
    add(&two, one);
#pragma omp parallel for num_threads(32) reduction(+ : sum)
    for (int i = 0; i < 100; ++i)
      sum += two;
  }
  // MAYBE FUSED
#pragma omp target teams distribute map(counts)
  for (int row = 0; row < 1; ++row) {
    int two = 1;
    add(&two, one);
#pragma omp parallel for
    for (int i = 0; i < 4; ++i)
      counts[i] = two;
  }
  CHECK(counts[3] == 2 && sum == 200);
}

int main(int one, char **arguments) {
  (void)arguments;
  converge(50);
  clear_then_set(one);
  store_anywhere(one + 2);
  share_a_function(one);
  return finish();
}
