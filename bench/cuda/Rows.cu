// The twins that reduce each row of a matrix. Where a row's length is fixed,
// the kernel is compiled for it, and holds the row in registers.

#include "../workloads/Shapes.h"
#include "Grid.cuh"

namespace {

using Quad = Wide<float>;

/// The part of a row that one of Lanes neighbouring threads holds.
template <int Length, int Lanes> struct RowPart {
  static constexpr int NumQuads = Length / Quad::Size / Lanes;
  static constexpr int Size = NumQuads * Quad::Size;
  static_assert(Size * Lanes == Length);
  Quad Quads[NumQuads];

  __device__ explicit RowPart(const float *Row) {
#pragma unroll
    for (int Q = 0; Q < NumQuads; ++Q)
      Quads[Q] = loadWide(Row + columnOf(Q));
  }

  __device__ static int columnOf(int Q) {
    return (Q * Lanes + threadIdx.x % Lanes) * Quad::Size;
  }

  __device__ float &operator[](int I) {
    return Quads[I / Quad::Size][I % Quad::Size];
  }

  /// Sums Value(I) over the whole row. The whole warp must call this.
  template <typename Term> __device__ static float sum(Term Value) {
    float S = 0;
#pragma unroll
    for (int I = 0; I < Size; ++I)
      S += Value(I);
    return sumOverLanes<Lanes>(S);
  }
};

/// Runs Body(Row) on Lanes threads for each row, and stores the largest value
/// that it returns. Spare groups of a warp repeat the last row, so that the
/// warp stays together for its shuffles.
template <int Lanes, typename Function>
__device__ void largestOverRows(int Rows, void *Result, Function Body) {
  int Thread = blockIdx.x * BlockSize + threadIdx.x;
  int Group = Thread % WarpSize / Lanes;
  float Largest = -INFINITY;
  for (int First = Thread / Lanes - Group; First < Rows;
       First += gridDim.x * (BlockSize / Lanes))
    Largest = fmaxf(Largest, Body(min(First + Group, Rows - 1)));
  storeLargest(Largest, Result);
}

__global__ void __launch_bounds__(BlockSize)
    normaliseKernel(const float *__restrict__ In,
                    const float *__restrict__ Weights, float *__restrict__ Out,
                    int Rows, void *Result) {
  constexpr int Length = NormalisedLength;
  using Part = RowPart<Length, WarpSize>;
  largestOverRows<WarpSize>(Rows, Result, [&](int Row) {
    Part X(In + Row * Length);
    float Mean = Part::sum([&](int I) { return X[I]; }) / Length;
    float Variance =
        Part::sum([&](int I) { return (X[I] - Mean) * (X[I] - Mean); }) /
        Length;
    float Scale = rsqrtf(Variance + 1e-5F);
#pragma unroll
    for (int Q = 0; Q < Part::NumQuads; ++Q) {
      int Column = Part::columnOf(Q);
      Quad Y = X.Quads[Q], Gain = loadWide(Weights + Column),
           Bias = loadWide(Weights + Length + Column);
#pragma unroll
      for (int I = 0; I < Quad::Size; ++I)
        Y[I] = (Y[I] - Mean) * Scale * Gain[I] + Bias[I];
      storeWide(Out + Row * Length + Column, Y);
    }
    return Variance;
  });
}

/// Sums Term(element, its column's weight) over each row.
template <int Length, int Lanes, float (*Term)(float, float)>
__global__ void __launch_bounds__(BlockSize)
    rowSumKernel(const float *__restrict__ In,
                 const float *__restrict__ Weights, float *__restrict__ Out,
                 int Rows, void *Result) {
  using Part = RowPart<Length, Lanes>;
  Part Weight(Weights);
  largestOverRows<Lanes>(Rows, Result, [&](int Row) {
    Part X(In + Row * Length);
    float S = Part::sum([&](int I) { return Term(X[I], Weight[I]); });
    if (threadIdx.x % Lanes == 0)
      Out[Row] = S;
    return S;
  });
}

__device__ float square(float X, float) { return X * X; }
__device__ float product(float X, float Y) { return X * Y; }
__device__ float squaredDistance(float X, float Y) { return (X - Y) * (X - Y); }

__global__ void __launch_bounds__(BlockSize)
    symmetryKernel(const float *__restrict__ In,
                   const float *__restrict__ Weights, float *__restrict__ Out,
                   int Rows, void *Result) {
  using Part = RowPart<StagedLength, WarpSize>;
  Part Window(Weights);
  largestOverRows<WarpSize>(Rows, Result, [&](int Row) {
    Part X(In + Row * StagedLength);
#pragma unroll
    for (int I = 0; I < Part::Size; ++I)
      X[I] *= Window[I];
    // The opposite lane holds the mirror image, so a shuffle does the work of
    // the team's array.
    float S = Part::sum([&](int I) {
      return X[I] * __shfl_xor_sync(~0U, X[Part::Size - 1 - I], WarpSize - 1);
    });
    if (threadIdx.x % WarpSize == 0)
      Out[Row] = S;
    return S;
  });
}

template <auto Kernel>
void launchRows(int Length, int Lanes, const Data &D, int N, void *Result) {
  int Rows = numRows(N, Length);
  launchStriding<Kernel>(Rows * Lanes, D.Floats, columnWeights(D, N),
                         D.FloatsOut, Rows, Result);
}

template <int Length, int Lanes, float (*Term)(float, float)>
void sumRows(const Data &D, int N, void *Result) {
  launchRows<rowSumKernel<Length, Lanes, Term>>(Length, Lanes, D, N, Result);
}

/// The blocks with one blockIdx.y share a row. In the last block to finish, a
/// warp for each row adds up their sums.
__global__ void __launch_bounds__(BlockSize)
    longRowKernel(const double *__restrict__ Matrix, double *__restrict__ Sums,
                  int Length, void *Result) {
  static_assert(NumLongRows == WarpsPerBlock);
  const double *Row = Matrix + blockIdx.y * Length;
  double S = 0;
#pragma unroll 4
  for (int I = 2 * (blockIdx.x * BlockSize + threadIdx.x); I < Length;
       I += 2 * gridDim.x * BlockSize) {
    Wide<double> Pair = loadWide(Row + I);
    S += Pair[0] + Pair[1];
  }
  const double *Parts = gatherBlocks(reduceBlock(S, cuda::std::plus<>()));
  if (!Parts)
    return;

  unsigned Warp = threadIdx.x / WarpSize, Lane = threadIdx.x % WarpSize;
  S = 0;
  for (unsigned I = Lane; I < gridDim.x; I += WarpSize)
    S += __ldcg(Parts + Warp * gridDim.x + I);
  S = sumOverLanes<WarpSize>(S);
  if (Lane == 0)
    Sums[Warp] = S;
  S = reduceBlock(S, cuda::maximum<>());
  if (threadIdx.x == 0)
    *static_cast<double *>(Result) = S;
}

constexpr int TileRows = WarpSize, TileColumns = 128;

/// The block reads a tile along its rows, and then each lane of the first warp
/// adds up one row in order. The next tile's loads are in flight meanwhile.
__global__ void __launch_bounds__(BlockSize, 4)
    matrixVectorKernel(const double *__restrict__ Matrix,
                       const double *__restrict__ In, double *__restrict__ Out,
                       Extents Size, void *Result) {
  constexpr int RowsAtOnce = BlockSize / TileColumns;
  constexpr int NumLoads = TileRows / RowsAtOnce;
  // The extra column puts the rows in different banks.
  __shared__ double Tile[TileRows][TileColumns + 1], Factors[TileColumns];
  int Column = threadIdx.x % TileColumns, TopRow = threadIdx.x / TileColumns;
  int FirstRow = blockIdx.x * TileRows, Rows = min(TileRows, Size.Y - FirstRow);
  const double *Mine = Matrix + (FirstRow + TopRow) * Size.X + Column;

  double Next[NumLoads] = {}, NextFactor = 0;
  auto Fetch = [&](int Start) {
    if (Start + Column >= Size.X)
      return;
    NextFactor = In[Start + Column];
#pragma unroll
    for (int I = 0; I < NumLoads; ++I)
      if (TopRow + I * RowsAtOnce < Rows)
        Next[I] = Mine[I * RowsAtOnce * Size.X + Start];
  };

  bool OwnsRow = static_cast<int>(threadIdx.x) < Rows;
  double S = 0;
  Fetch(0);
  for (int Start = 0; Start < Size.X; Start += TileColumns) {
#pragma unroll
    for (int I = 0; I < NumLoads; ++I)
      Tile[TopRow + I * RowsAtOnce][Column] = Next[I];
    if (TopRow == 0)
      Factors[Column] = NextFactor;
    __syncthreads();
    Fetch(Start + TileColumns);
    if (OwnsRow) {
      int Count = min(TileColumns, Size.X - Start);
#pragma unroll 16
      for (int I = 0; I < Count; ++I)
        S += Tile[threadIdx.x][I] * Factors[I];
    }
    __syncthreads();
  }
  if (OwnsRow)
    Out[FirstRow + threadIdx.x] = S;
  storeLargest<double>(OwnsRow ? S : -INFINITY, Result);
}

} // namespace

void normaliseRows(const Data &D, int N, void *Result) {
  launchRows<normaliseKernel>(NormalisedLength, WarpSize, D, N, Result);
}

void shortRowNorms(const Data &D, int N, void *Result) {
  sumRows<ShortLength, 4, square>(D, N, Result);
}

void rowSymmetries(const Data &D, int N, void *Result) {
  launchRows<symmetryKernel>(StagedLength, WarpSize, D, N, Result);
}

void distancesToQuery(const Data &D, int N, void *Result) {
  sumRows<NestedLength, WarpSize, squaredDistance>(D, N, Result);
}

void scoresForQuery(const Data &D, int N, void *Result) {
  sumRows<SimdLength, 8, product>(D, N, Result);
}

void longRowSums(const Data &D, int N, void *Result) {
  int Length = N / NumLongRows;
  int PerRow =
      std::min(divideUp(Length, 8 * BlockSize),
               std::max(residentBlocks<longRowKernel>() / NumLongRows, 1));
  longRowKernel<<<dim3(PerRow, NumLongRows), BlockSize>>>(D.X, D.Z, Length,
                                                          Result);
}

void matrixTimesVector(const Data &D, int N, void *Result) {
  Extents Size = planeOf(N);
  matrixVectorKernel<<<divideUp(Size.Y, TileRows), BlockSize>>>(D.X, D.Y, D.Z,
                                                                Size, Result);
}
