// Runs a lambda on the device in the same way from OpenMP, CUDA and HIP.

#ifndef XTEAM_TEST_HEADER_LAUNCH_H
#define XTEAM_TEST_HEADER_LAUNCH_H

#include <stdio.h>
#include <stdlib.h>

struct Shape {
  unsigned Teams;
  unsigned X, Y = 1, Z = 1;

  constexpr unsigned teamSize() const { return X * Y * Z; }
  constexpr unsigned threads() const { return Teams * teamSize(); }
};

#ifdef _OPENMP

#include <omp.h>
#define ON_DEVICE

extern "C" void *llvm_omp_target_alloc_shared(size_t Bytes, int Device);

inline void *allocateShared(size_t Bytes) {
  return llvm_omp_target_alloc_shared(Bytes, omp_get_default_device());
}

template <class Body> void launch(Shape S, Body Kernel) {
  // A lambda in a target region would have its captured pointers mapped.
  struct {
    Body Run;
  } Opaque{Kernel};
#pragma omp target teams ompx_bare num_teams(S.Teams)                          \
    thread_limit(S.X, S.Y, S.Z) map(to : Opaque)
  Opaque.Run();
}

#else

#define ON_DEVICE __attribute__((device))

template <class Body>
__attribute__((global, launch_bounds(1024))) void run(Body Kernel) {
  Kernel();
}

#ifdef __HIP__

// Only compiled, so that the tests need no HIP runtime.
void *allocateShared(size_t Bytes);
void enqueue(Shape S, const void *Kernel, const void *Argument);

template <class Body> void launch(Shape S, Body Kernel) {
  enqueue(S, reinterpret_cast<const void *>(run<Body>), &Kernel);
}

#else

inline void require(cudaError_t Status) {
  if (Status == cudaSuccess)
    return;
  fprintf(stderr, "%s\n", cudaGetErrorString(Status));
  exit(1);
}

inline void *allocateShared(size_t Bytes) {
  void *Memory = nullptr;
  require(cudaMallocManaged(&Memory, Bytes));
  return Memory;
}

template <class Body> void launch(Shape S, Body Kernel) {
  run<<<S.Teams, dim3(S.X, S.Y, S.Z)>>>(Kernel);
  require(cudaGetLastError());
  require(cudaDeviceSynchronize());
}

#endif
#endif

#endif
