// Each workload as a CUDA programmer would write it: one CUB call where CUB has
// the algorithm, with its temporary storage allocated beforehand, and a
// hand-written kernel where it has none.

#include "Check.h"
#include "Kernels.h"
#include "Twins.h"

#include <cstring>
#include <cub/device/device_histogram.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <cub/warp/warp_reduce.cuh>
#include <cuda/std/complex>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

namespace {

using Complex = cuda::std::complex<double>;
using cuda::std::plus;
constexpr double Infinity = INFINITY;

struct Statistics {
  double Sum, Squares, Min, Max;
};

struct Box {
  float Low[3], High[3];
};

struct Temporary {
  size_t Bytes = size_t{512} << 20;
  void *Memory = shared(Bytes);

  static void *shared(size_t Bytes) {
    static void *Allocated = allocate(Bytes);
    return Allocated;
  }
};

int blocksFor(int Threads) {
  return std::min((Threads + BlockSize - 1) / BlockSize,
                  8 * deviceProperties().multiProcessorCount);
}

template <typename Input, typename T, typename Combine>
void reduce(Input Values, int N, void *Result, Combine Operator, T Initial) {
  Temporary Storage;
  check(cub::DeviceReduce::Reduce(Storage.Memory, Storage.Bytes, Values,
                                  static_cast<T *>(Result), N, Operator,
                                  Initial));
}

template <typename Input, typename T, typename Combine, typename Transform>
void transformReduce(Input Values, int N, void *Result, Combine Operator,
                     T Initial, Transform Map) {
  Temporary Storage;
  check(cub::DeviceReduce::TransformReduce(Storage.Memory, Storage.Bytes,
                                           Values, static_cast<T *>(Result), N,
                                           Operator, Map, Initial));
}

template <typename Term> void sumOverIndex(int N, void *Result, Term Map) {
  transformReduce(thrust::counting_iterator<int>(0), N, Result, plus<>(),
                  decltype(Map(0))(), Map);
}

template <typename Input>
void histogram(Input Samples, int N, void *Result, int Bins) {
  Temporary Storage;
  check(cub::DeviceHistogram::HistogramEven(
      Storage.Memory, Storage.Bytes, Samples, static_cast<unsigned *>(Result),
      Bins + 1, 0, Bins, N));
}

#define ANYWHERE __host__ __device__

void dot(const Data &D, int N, void *Result) {
  sumOverIndex(N, Result, [D] ANYWHERE(int I) { return D.X[I] * D.Y[I]; });
}

void statistics(const Data &D, int N, void *Result) {
  transformReduce(
      D.X, N, Result,
      [] ANYWHERE(Statistics A, Statistics B) {
        return Statistics{A.Sum + B.Sum, A.Squares + B.Squares,
                          fmin(A.Min, B.Min), fmax(A.Max, B.Max)};
      },
      Statistics{0, 0, Infinity, -Infinity},
      [] ANYWHERE(double X) { return Statistics{X, X * X, X, X}; });
}

void minimumWithIndex(const Data &D, int N, void *Result) {
  Temporary Storage;
  check(cub::DeviceReduce::ArgMin(Storage.Memory, Storage.Bytes, D.X,
                                  static_cast<double *>(Result),
                                  static_cast<int64_t *>(Result) + 1, N));
}

void complexDot(const Data &D, int N, void *Result) {
  auto *X = reinterpret_cast<const Complex *>(D.X);
  auto *Y = reinterpret_cast<const Complex *>(D.Y);
  sumOverIndex(N, Result, [X, Y] ANYWHERE(int I) { return conj(X[I]) * Y[I]; });
}

void boundingBox(const Data &D, int N, void *Result) {
  transformReduce(
      reinterpret_cast<const float3 *>(D.Floats), N, Result,
      [] ANYWHERE(Box A, Box B) {
        for (int Axis = 0; Axis < 3; ++Axis) {
          A.Low[Axis] = fminf(A.Low[Axis], B.Low[Axis]);
          A.High[Axis] = fmaxf(A.High[Axis], B.High[Axis]);
        }
        return A;
      },
      Box{{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}},
      [] ANYWHERE(float3 P) { return Box{{P.x, P.y, P.z}, {P.x, P.y, P.z}}; });
}

void piSeries(const Data &, int N, void *Result) {
  double Step = 1.0 / N;
  sumOverIndex(N, Result, [Step] ANYWHERE(int I) {
    double X = (I + 0.5) * Step;
    return 4 * Step / (1 + X * X);
  });
}

void sumExponentials(const Data &D, int N, void *Result) {
  transformReduce(D.X, N, Result, plus<>(), 0.0,
                  [] ANYWHERE(double X) { return exp(X); });
}

void jacobiResidual(const Data &D, int N, void *Result) {
  const double *U = D.X;
  unsigned Side = gridSide(N), Inner = Side - 2;
  sumOverIndex(Inner * Inner, Result, [U, Side, Inner] ANYWHERE(unsigned I) {
    unsigned At = (I / Inner + 1) * Side + I % Inner + 1;
    double R = 4 * U[At] - U[At - 1] - U[At + 1] - U[At - Side] - U[At + Side];
    return R * R;
  });
}

void axpyWithNorm(const Data &D, int N, void *Result) {
  sumOverIndex(N, Result, [D] ANYWHERE(int I) {
    double Value = D.Z[I] = 0.5 * D.X[I] + D.Y[I];
    return Value * Value;
  });
}

void rowSums(const Data &D, int N, void *Result) {
  auto Starts = thrust::make_transform_iterator(
      thrust::counting_iterator<int>(0),
      [] ANYWHERE(int Row) { return Row * RowLength; });
  Temporary Storage;
  check(cub::DeviceSegmentedReduce::Sum(Storage.Memory, Storage.Bytes, D.X, D.Z,
                                        N / RowLength, Starts, Starts + 1));
  reduce(D.Z, N / RowLength, Result, cuda::maximum<>(), -Infinity);
}

constexpr int LanesPerRow = 8;

__global__ void sparseProductKernel(Data D, int Rows) {
  using RowReduce = cub::WarpReduce<double, LanesPerRow>;
  __shared__ RowReduce::TempStorage Storage[BlockSize / LanesPerRow];
  int Row = (blockIdx.x * BlockSize + threadIdx.x) / LanesPerRow;
  int Lane = threadIdx.x % LanesPerRow;
  if (Row >= Rows)
    return;
  double Sum = 0;
  for (int K = D.RowStarts[Row] + Lane; K < D.RowStarts[Row + 1];
       K += LanesPerRow)
    Sum += D.X[K] * D.Y[D.Columns[K]];
  Sum = RowReduce(Storage[threadIdx.x / LanesPerRow]).Sum(Sum);
  if (Lane == 0)
    D.Z[Row] = Sum;
}

void sparseProductWithNorm(const Data &D, int N, void *Result) {
  int Rows = N / NonzerosPerRow;
  sparseProductKernel<<<Rows * LanesPerRow / BlockSize + 1, BlockSize>>>(D,
                                                                         Rows);
  transformReduce(D.Z, Rows, Result, plus<>(), 0.0,
                  [] ANYWHERE(double X) { return X * X; });
}

/// Runs Body on each thread with the block's own bins, then adds them to Total.
template <int NumBins, typename Fill>
__global__ void binKernel(double *Total, Fill Body) {
  __shared__ double Bins[NumBins];
  if (threadIdx.x < NumBins)
    Bins[threadIdx.x] = 0;
  __syncthreads();
  Body(Bins, blockIdx.x * BlockSize + threadIdx.x, gridDim.x * BlockSize);
  __syncthreads();
  if (threadIdx.x < NumBins)
    atomicAdd(&Total[threadIdx.x], Bins[threadIdx.x]);
}

template <int NumBins, typename Fill>
void sumIntoBins(int N, void *Result, Fill Body) {
  check(cudaMemsetAsync(Result, 0, NumBins * sizeof(double)));
  binKernel<NumBins><<<blocksFor(N / 4 + 1), BlockSize>>>(
      static_cast<double *>(Result), Body);
}

void columnSums(const Data &D, int N, void *Result) {
  N -= N % NumColumns;
  sumIntoBins<NumColumns>(
      N, Result, [X = D.X, N] __device__(double *Bins, int First, int Stride) {
        double Sum = 0;
#pragma unroll 4
        for (int I = First; I < N; I += Stride)
          Sum += X[I];
        atomicAdd(&Bins[First % NumColumns], Sum);
      });
}

void weightedBins(const Data &D, int N, void *Result) {
  sumIntoBins<NumWeightedBins>(
      N, Result, [D, N] __device__(double *Bins, int First, int Stride) {
        for (int I = First; I < N; I += Stride)
          atomicAdd(&Bins[D.Ints[I] & (NumWeightedBins - 1)], D.X[I]);
      });
}

void countClasses(const Data &D, int N, void *Result) {
  histogram(thrust::make_transform_iterator(
                D.Ints, [] ANYWHERE(int X) { return X & (NumClasses - 1); }),
            N, Result, NumClasses);
}

__global__ void axpyKernel(Data D, int N) {
  if (int I = blockIdx.x * BlockSize + threadIdx.x; I < N)
    D.Z[I] = 0.5 * D.X[I] + D.Y[I];
}

void axpy(const Data &D, int N, void *) {
  axpyKernel<<<(N + BlockSize - 1) / BlockSize, BlockSize>>>(D, N);
}

void countLarge(const Data &D, int N, void *Result) {
  transformReduce(D.Floats, N, Result, plus<>(), 0,
                  [] ANYWHERE(float X) { return X > 1 ? 1 : 0; });
}

const Twin Twins[] = {
    {"sum-f64",
     [](const Data &D, int N, void *R) { reduce(D.X, N, R, plus<>(), 0.0); }},
    {"sum-f32", [](const Data &D, int N,
                   void *R) { reduce(D.Floats, N, R, plus<>(), 0.0F); }},
    {"unaligned", [](const Data &D, int N,
                     void *R) { reduce(D.Floats + 1, N, R, plus<>(), 0.0F); }},
    {"sum-bytes",
     [](const Data &D, int N, void *R) {
       reduce(D.Bytes, N, R, plus<>(), uint64_t{0});
     }},
    {"max-i32",
     [](const Data &D, int N, void *R) {
       reduce(D.Ints, N, R, cuda::maximum<>(), INT_MIN);
     }},
    {"dot", dot},
    {"statistics", statistics},
    {"min-index", minimumWithIndex},
    {"complex-dot", complexDot},
    {"bounding-box", boundingBox},
    {"pi", piSeries},
    {"exp", sumExponentials},
    {"jacobi", jacobiResidual},
    {"axpy-norm", axpyWithNorm},
    {"row-sums", rowSums},
    {"spmv-norm", sparseProductWithNorm},
    {"axpy", axpy},
    {"column-sums", columnSums, true},
    {"weighted-bins", weightedBins, true},
    {"count-8", countClasses, true},
    {"histogram",
     [](const Data &D, int N, void *R) { histogram(D.Bytes, N, R, 256); },
     true},
    {"histogram-skewed",
     [](const Data &D, int N, void *R) { histogram(D.EqualBytes, N, R, 256); },
     true},
    {"histogram-64k",
     [](const Data &D, int N, void *R) { histogram(D.Shorts, N, R, 65536); },
     true},
    {"rows-normalise", normaliseRows},
    {"rows-short", shortRowNorms},
    {"rows-long", longRowSums},
    {"rows-team-array", rowSymmetries},
    {"nested-parallel", distancesToQuery},
    {"nested-simd", scoresForQuery},
    {"atomic-count", countLarge},
    {"stencil-2d", smoothPlane},
    {"grid-update", updateInterior},
    {"stencil-3d", diffuseSolid},
    {"matvec", matrixTimesVector},
    {"advection", advectPlane},
};

} // namespace

const Twin *findTwin(const char *Name) {
  for (const Twin &Each : Twins)
    if (std::strcmp(Each.Name, Name) == 0)
      return &Each;
  return nullptr;
}
