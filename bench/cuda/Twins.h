// The CUDA side of the benchmark. It shares the device's primary context, and
// so its memory, with OpenMP.

#ifndef XTEAM_BENCH_TWINS_H
#define XTEAM_BENCH_TWINS_H

#include "../workloads/Data.h"

#include <cstddef>

struct Twin {
  const char *Name;
  /// Starts the work on the default stream. All pointers are the device's.
  void (*Launch)(const Data &Arrays, int N, void *Result);
  /// Atomics build up the result, so it cannot lie in host memory.
  bool AccumulatesInPlace = false;
};

const Twin *findTwin(const char *Name);

/// Leaves the result in device memory and fetches it with cudaMemcpy.
void runCopied(const Twin &Version, const Data &Arrays, int N, void *Result,
               size_t Bytes);
/// CUB's best case. Returns pinned host memory that holds the result.
const void *runPinned(const Twin &Version, const Data &Arrays, int N,
                      size_t Bytes);

/// The parts of the floor: a launch and wait with no work, and a kernel that
/// only reads.
void runEmptyKernel();
void runReadKernel();
constexpr size_t ReadKernelBytes = size_t{4} << 30U;

const char *cudaDeviceName();

#endif
