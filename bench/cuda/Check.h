#ifndef XTEAM_BENCH_CHECK_H
#define XTEAM_BENCH_CHECK_H

#include <cstdio>
#include <cstdlib>
#include <cuda_runtime.h>

inline void check(cudaError_t Status) {
  if (Status == cudaSuccess)
    return;
  std::fprintf(stderr, "CUDA error: %s\n", cudaGetErrorString(Status));
  std::exit(1);
}

inline void *allocate(size_t Bytes) {
  void *Memory = nullptr;
  check(cudaMalloc(&Memory, Bytes));
  return Memory;
}

inline const cudaDeviceProp &deviceProperties() {
  static const cudaDeviceProp Properties = [] {
    cudaDeviceProp Read;
    check(cudaGetDeviceProperties(&Read, 0));
    return Read;
  }();
  return Properties;
}

#endif
