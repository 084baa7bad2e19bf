// Brings a twin's result to the host, and runs the kernels of the floor.

#include "Check.h"
#include "Twins.h"

constexpr size_t LargestResult = 1 << 20;

static void *deviceResult() {
  static void *Memory = allocate(LargestResult);
  return Memory;
}

void runCopied(const Twin &Version, const Data &Arrays, int N, void *Result,
               size_t Bytes) {
  Version.Launch(Arrays, N, deviceResult());
  check(Bytes != 0
            ? cudaMemcpy(Result, deviceResult(), Bytes, cudaMemcpyDeviceToHost)
            : cudaStreamSynchronize(nullptr));
}

const void *runPinned(const Twin &Version, const Data &Arrays, int N,
                      size_t Bytes) {
  static void *Pinned = [] {
    void *Memory = nullptr;
    check(cudaMallocHost(&Memory, LargestResult));
    return Memory;
  }();
  Version.Launch(Arrays, N,
                 Version.AccumulatesInPlace ? deviceResult() : Pinned);
  if (Version.AccumulatesInPlace)
    check(
        cudaMemcpyAsync(Pinned, deviceResult(), Bytes, cudaMemcpyDeviceToHost));
  check(cudaStreamSynchronize(nullptr));
  return Pinned;
}

static __global__ void emptyKernel() {}

void runEmptyKernel() {
  emptyKernel<<<1, 32>>>();
  check(cudaStreamSynchronize(nullptr));
}

static __global__ void readKernel(const uint4 *Words, size_t Count,
                                  unsigned *Sink) {
  unsigned Folded = 0;
#pragma unroll 4
  for (size_t I = blockIdx.x * blockDim.x + threadIdx.x; I < Count;
       I += gridDim.x * blockDim.x) {
    uint4 Word = Words[I];
    Folded ^= Word.x ^ Word.y ^ Word.z ^ Word.w;
  }
  // Almost never true, but it keeps the loads.
  if (Folded == 0x5eed)
    *Sink = Folded;
}

void runReadKernel() {
  static void *Memory = [] {
    void *Filled = allocate(ReadKernelBytes);
    check(cudaMemset(Filled, 0x5b, ReadKernelBytes));
    return Filled;
  }();
  readKernel<<<4 * deviceProperties().multiProcessorCount, 512>>>(
      static_cast<const uint4 *>(Memory), ReadKernelBytes / sizeof(uint4),
      static_cast<unsigned *>(deviceResult()));
  check(cudaStreamSynchronize(nullptr));
}

const char *cudaDeviceName() { return deviceProperties().name; }
