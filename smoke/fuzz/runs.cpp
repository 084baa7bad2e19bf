// The part of the harness that all generated programs link. It holds no kernel.

#include "runs.hpp"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

constexpr unsigned seconds_for_a_kernel = 200;

static char last_words[64];

static void say_last_words(int) {
  _exit(write(STDOUT_FILENO, last_words, strlen(last_words)) < 0 ? 2 : 1);
}

/// A GPU gets through 2^31 iterations at once, but the simulator needs
/// seconds even for optimised code.
static bool goes_far() {
#ifdef SMOKE_ON_GPU
  return true;
#else
  return getenv("FUZZ_FAR");
#endif
}

static unsigned advance(unsigned &seed) {
  return seed = seed * 1664525 + 1013904223;
}

static void fill_rows(Arrays &arrays, unsigned seed) {
  for (int i = 0; i < rough_capacity; ++i) {
    const int digits = int(advance(seed)), shift = advance(seed) >> 16;
    arrays.rough_floats[i] = float(digits >> 20) / float(1 << shift % 20);
    arrays.rough_doubles[i] = double(digits >> 6) / double(1L << shift % 40);
  }
  for (int row = 0; row < most_rows; ++row) {
    const unsigned kind = advance(seed) >> 26;
    const unsigned bound = kind == 0   ? 3000
                           : kind < 6  ? 300
                           : kind < 50 ? 40
                                       : 2;
    arrays.offsets[row + 1] =
        arrays.offsets[row] + (advance(seed) >> 8) % bound;
  }
}

static void reset(Run &run, unsigned seed, bool is_far) {
  Arrays &arrays = run.arrays;
  memset(&arrays, 0, sizeof arrays);
  run.count = 0;
  run.far = is_far ? (1U << 31) - seed % 50 : seed % 50;
  const bool is_skewed = seed % 5 == 0;
  for (int i = 0; i < capacity; ++i) {
    advance(seed);
    arrays.bytes[i] = is_skewed && i % 64 ? 200 : seed >> 24;
    arrays.shorts[i] = int(seed >> 20 & 15) - 7;
    arrays.ints[i] = int(seed >> 16 & 15) - 7;
    arrays.floats[i] = int(seed >> 12 & 15) - 7;
    arrays.doubles[i] = int(seed >> 8 & 15) - 7;
    arrays.out_shorts[i] = arrays.out_floats[i] = int(seed >> 26 & 15) - 7;
  }
  fill_rows(arrays, seed);
  for (long &link : arrays.links)
    link = 1L << 40;
}

static int count_differences(int kernel, long n, const Run &got,
                             const Run &want) {
  int differences = 0;
  for (int i = 0; i < want.count && !differences; ++i) {
    const long double left = got.results[i], right = want.results[i];
    if (left != right && !(__builtin_isnan(left) && __builtin_isnan(right))) {
      printf("kernel %d, n = %ld: result %d is %Lg, not %Lg\n", kernel, n, i,
             left, right);
      ++differences;
    }
  }
  // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): both were zeroed.
  if (memcmp(&got.arrays, &want.arrays, sizeof got.arrays) != 0) {
    printf("kernel %d, n = %ld: the stores differ\n", kernel, n);
    ++differences;
  }
  fflush(stdout);
  return differences;
}

static void offload(const Kernel &kernel, Run &run, long n) {
  [[maybe_unused]] Arrays &arrays = run.arrays;
#pragma omp target data map(arrays)
  kernel.offloaded(run, n, 0);
}

template <class Task> static void run_all(Callers callers, const Task &task) {
  switch (callers) {
  case Callers::one:
    for (int i = 0; i < Kernel::runs; ++i)
      task(i);
    break;
  case Callers::threads:
#pragma omp parallel for num_threads(Kernel::runs)
    for (int i = 0; i < Kernel::runs; ++i)
      task(i);
    break;
  case Callers::teams:
    // libomp aborts if a larger team creates a task, and Xteam cannot see from
    // this file that one will.
#pragma omp teams distribute num_teams(2) thread_limit(1)
    for (int i = 0; i < Kernel::runs; ++i)
      task(i);
    break;
  case Callers::tasks:
#pragma omp parallel masked taskloop num_threads(2) grainsize(1)
    for (int i = 0; i < Kernel::runs; ++i)
      task(i);
    break;
  }
}

int compare(const Kernel &kernel, bool is_plain) {
  snprintf(last_words, sizeof last_words, "kernel %d: stopped or hung\n",
           kernel.number);
  signal(SIGABRT, say_last_words);
  signal(SIGALRM, say_last_words);
  alarm(seconds_for_a_kernel);

  static Run got[Kernel::runs], want;
  const auto size = [&](int i) {
    return is_plain ? kernel.sizes[i] % (10 + 5000 / kernel.weight)
                    : kernel.sizes[i];
  };
  const auto prepare = [&](Run &run, int i) {
    reset(run, size(i), i == Kernel::runs - 1 && !is_plain && goes_far());
  };
  for (int i = 0; i < Kernel::runs; ++i)
    prepare(got[i], i);
  run_all(kernel.callers, [&](int i) { offload(kernel, got[i], size(i)); });

  int differences = 0;
  for (int i = 0; i < Kernel::runs; ++i) {
    prepare(want, i);
    kernel.serial(want, size(i), 0);
    differences += count_differences(kernel.number, size(i), got[i], want);
  }
  return differences;
}
