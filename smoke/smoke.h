// What every smoke program uses. A program passes by printing "ok".

#ifndef XTEAM_SMOKE_H
#define XTEAM_SMOKE_H

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

#define OMP(...) _Pragma(SMOKE_TEXT(omp __VA_ARGS__))
#define SMOKE_TEXT(...) #__VA_ARGS__

static int failures;

/// Counts a failure, and prints the rest of the arguments as printf would.
#define CHECK_THAT(condition, ...)                                             \
  ((condition) ? (void)0                                                       \
               : (void)(++failures, printf("%s:%d: ", __FILE__, __LINE__),     \
                        printf(__VA_ARGS__), puts("")))
#define CHECK(condition) CHECK_THAT(condition, "not true: %s", #condition)
#define CHECK_EQUAL(got, want)                                                 \
  do {                                                                         \
    const __auto_type left = (got);                                            \
    const __auto_type right = (want);                                          \
    CHECK_THAT(left == right, "%s is %.17g, not %.17g", #got, (double)left,    \
               (double)right);                                                 \
  } while (0)

/// False on the simulator and under compute-sanitizer, where the largest
/// launches would take minutes.
static inline int at_full_speed(void) {
#ifdef SMOKE_ON_GPU
  return !getenv("SMOKE_SANITIZED");
#else
  return 0;
#endif
}

/// The result of `main`. The runners make offloading mandatory, so if this
/// region reaches a device, no other ran on the host unasked.
static inline int finish(void) {
  int on_device = 0;
#pragma omp target map(from : on_device)
  on_device = !omp_is_initial_device();
  CHECK(on_device);
  if (!failures)
    puts("ok");
  return failures != 0;
}

#endif
