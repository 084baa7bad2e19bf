// What the hand-written twins share: wide accesses, the size of a grid, and a
// reduction over the grid that needs no second launch.

#ifndef XTEAM_BENCH_GRID_CUH
#define XTEAM_BENCH_GRID_CUH

#include "Check.h"
#include "Kernels.h"

#include <algorithm>
#include <cub/block/block_reduce.cuh>
#include <cuda/functional>

constexpr int WarpSize = 32, WarpsPerBlock = BlockSize / WarpSize;
/// No twin launches more blocks than this, even for 2^30 elements.
constexpr int MostBlocks = 1 << 16;

/// The elements that one 16-byte access moves.
template <typename T> struct alignas(16) Wide {
  static constexpr int Size = 16 / sizeof(T);
  T Values[Size];

  __device__ T &operator[](int I) { return Values[I]; }
};

template <typename T> __device__ Wide<T> loadWide(const T *From) {
  return *reinterpret_cast<const Wide<T> *>(From);
}

template <typename T> __device__ void storeWide(T *To, Wide<T> Value) {
  *reinterpret_cast<Wide<T> *>(To) = Value;
}

inline int divideUp(int Count, int Each) { return (Count + Each - 1) / Each; }

/// How many blocks of the kernel the device runs at once.
template <auto Kernel> int residentBlocks() {
  static const int Blocks = [] {
    int PerProcessor = 0;
    check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&PerProcessor, Kernel,
                                                        BlockSize, 0));
    return PerProcessor * deviceProperties().multiProcessorCount;
  }();
  return Blocks;
}

/// Launches a kernel with a grid-stride loop over the work of so many threads.
template <auto Kernel, typename... Types>
void launchStriding(int Threads, Types... Arguments) {
  int Blocks = std::min(divideUp(Threads, BlockSize), residentBlocks<Kernel>());
  Kernel<<<Blocks, BlockSize>>>(Arguments...);
}

/// Gives each lane the sum over its group. The whole warp must call this.
template <int Lanes, typename T> __device__ T sumOverLanes(T Value) {
#pragma unroll
  for (int Distance = Lanes / 2; Distance > 0; Distance /= 2)
    Value += __shfl_xor_sync(~0U, Value, Distance);
  return Value;
}

/// Only thread 0 gets the result. Two calls need a barrier between them.
template <typename T, typename Combine>
__device__ T reduceBlock(T Value, Combine Operator) {
  using Reduce = cub::BlockReduce<T, BlockSize>;
  __shared__ typename Reduce::TempStorage Storage;
  return Reduce(Storage).Reduce(Value, Operator);
}

static __device__ double BlockValues[MostBlocks];
static __device__ unsigned BlocksDone;

__device__ inline unsigned numBlocks() {
  return gridDim.x * gridDim.y * gridDim.z;
}

/// Publishes thread 0's value. Returns the values of all blocks to the block
/// that comes last, which must read them with __ldcg, and null to the others.
template <typename T> static __device__ const T *gatherBlocks(T Value) {
  __shared__ bool IsLast;
  T *Values = reinterpret_cast<T *>(BlockValues);
  if (threadIdx.x == 0) {
    Values[(blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x] =
        Value;
    __threadfence();
    // The counter wraps to zero, ready for the next launch.
    IsLast = atomicInc(&BlocksDone, numBlocks() - 1) == numBlocks() - 1;
    if (IsLast)
      __threadfence();
  }
  __syncthreads();
  return IsLast ? Values : nullptr;
}

/// Stores the reduction of every thread's value. All threads must call this.
template <typename T, typename Combine>
static __device__ void reduceGrid(T Value, Combine Operator, T Identity,
                                  void *Result) {
  Value = reduceBlock(Value, Operator);
  if (numBlocks() > 1) {
    const T *Values = gatherBlocks(Value);
    if (!Values)
      return;
    Value = Identity;
#pragma unroll 4
    for (unsigned I = threadIdx.x; I < numBlocks(); I += BlockSize)
      Value = Operator(Value, __ldcg(Values + I));
    Value = reduceBlock(Value, Operator);
  }
  if (threadIdx.x == 0)
    *static_cast<T *>(Result) = Value;
}

template <typename T> static __device__ void storeSum(T Value, void *Result) {
  reduceGrid(Value, cuda::std::plus<>(), T(0), Result);
}

template <typename T>
static __device__ void storeLargest(T Value, void *Result) {
  reduceGrid(Value, cuda::maximum<>(), T(-INFINITY), Result);
}

#endif
