// The twins that sweep the interior of a grid. In the stencils a thread takes
// four neighbouring points and walks along the slowest axis, so that what lies
// behind and ahead stays in registers.

#include "../workloads/Advection.h"
#include "../workloads/Shapes.h"
#include "Grid.cuh"

namespace {

using Quad = Wide<float>;
constexpr int PointsPerWarp = WarpSize * Quad::Size;

__device__ int firstColumn() {
  return blockIdx.x * PointsPerWarp + threadIdx.x % WarpSize * Quad::Size;
}

__device__ int warpAlongY() {
  return blockIdx.y * WarpsPerBlock + threadIdx.x / WarpSize;
}

/// Walks Steps times by Stride from the quad at offset At, in column X. Each
/// interior point becomes Update(its value, the sum of its neighbours).
template <int Dimensions, typename Function>
__device__ void walk(const float *__restrict__ Old, float *__restrict__ New,
                     int At, int X, int Width, int Stride, int Steps,
                     Function Update) {
  bool AtLeft = X == 0, AtRight = X + Quad::Size == Width;
  Quad Behind = loadWide(Old + At - Stride), Here = loadWide(Old + At),
       Ahead = loadWide(Old + At + Stride);
#pragma unroll 2
  for (int Step = 0; Step < Steps; ++Step, At += Stride) {
    // Memory is read one step early, to hide its latency.
    Quad Later = Step + 1 < Steps ? loadWide(Old + At + 2 * Stride) : Ahead;
    float Left = Old[At - 1], Right = Old[At + Quad::Size];
    Quad North = {}, South = {}, Next = {};
    if constexpr (Dimensions == 3) {
      North = loadWide(Old + At - Width);
      South = loadWide(Old + At + Width);
    }
#pragma unroll
    for (int I = 0; I < Quad::Size; ++I) {
      bool IsFirst = I == 0, IsLast = I == Quad::Size - 1;
      float Around = (IsFirst ? Left : Here[I - 1]) +
                     (IsLast ? Right : Here[I + 1]) + Behind[I] + Ahead[I];
      if constexpr (Dimensions == 3)
        Around += North[I] + South[I];
      if ((IsFirst && AtLeft) || (IsLast && AtRight))
        continue;
      Next[I] = Update(Here[I], Around);
      if (AtLeft || AtRight)
        New[At + I] = Next[I];
    }
    if (!AtLeft && !AtRight)
      storeWide(New + At, Next);
    Behind = Here;
    Here = Ahead;
    Ahead = Later;
  }
}

/// The length of a walk: short enough that so many walks along the axis fill
/// the device once, or else that the last blocks to run are few among many.
int stepsFor(int Length, int Walks) {
  return std::min(divideUp(Length, std::max(Walks, 1)), 32);
}

__global__ void __launch_bounds__(BlockSize)
    smoothKernel(const float *__restrict__ Old, float *__restrict__ New,
                 Extents Size, int Steps, void *Result) {
  int X = firstColumn(), Y = 1 + warpAlongY() * Steps;
  double Error = 0;
  if (X < Size.X && Y < Size.Y - 1)
    walk<2>(Old, New, Y * Size.X + X, X, Size.X, Size.X,
            min(Steps, Size.Y - 1 - Y), [&](float Value, float Around) {
              float Mean = 0.25F * Around;
              Error += (Mean - Value) * (Mean - Value);
              return Mean;
            });
  storeSum(Error, Result);
}

__global__ void __launch_bounds__(BlockSize)
    diffuseKernel(const float *__restrict__ Old, float *__restrict__ New,
                  Extents Size, int Steps, void *Result) {
  int X = firstColumn(), Y = 1 + warpAlongY(), Z = 1 + blockIdx.z * Steps;
  float Largest = 0;
  if (X < Size.X && Y < Size.Y - 1)
    walk<3>(Old, New, (Z * Size.Y + Y) * Size.X + X, X, Size.X, Size.X * Size.Y,
            min(Steps, Size.Z - 1 - Z), [&](float Value, float Around) {
              float Change = 0.125F * (Around - 6 * Value);
              Largest = fmaxf(Largest, fabsf(Change));
              return Value + Change;
            });
  storeLargest(Largest, Result);
}

/// Takes whole rows, so that every access is wide. Their ends move by zero.
__global__ void __launch_bounds__(BlockSize)
    updateKernel(const double *__restrict__ Direction, double *__restrict__ U,
                 unsigned Width, unsigned End, void *Result) {
  double Moved = 0;
  for (unsigned At = Width + 2 * (blockIdx.x * BlockSize + threadIdx.x);
       At < End; At += 2 * gridDim.x * BlockSize) {
    Wide<double> Along = loadWide(Direction + At), Value = loadWide(U + At);
    unsigned X = At % Width;
    double First = X == 0 ? 0 : 0.5 * Along[0];
    double Second = X + 2 == Width ? 0 : 0.5 * Along[1];
    storeWide(U + At, {{Value[0] + First, Value[1] + Second}});
    Moved += First * First + Second * Second;
  }
  storeSum(Moved, Result);
}

/// Threads cover whole rows, so that a warp's accesses are aligned.
__global__ void __launch_bounds__(BlockSize) advectKernel(
    const double *__restrict__ Density, const double *__restrict__ Heat,
    const double *__restrict__ Flow, const double *__restrict__ Volume,
    const float *__restrict__ Spacing, double *__restrict__ MassFlux,
    double *__restrict__ HeatFlux, unsigned Width, unsigned End, void *Result) {
  double Total = 0;
  for (unsigned At =
           AdvectionHalo * Width + blockIdx.x * BlockSize + threadIdx.x;
       At < End; At += gridDim.x * BlockSize) {
    unsigned X = At % Width;
    if (X < AdvectionHalo || X >= Width - AdvectionHalo)
      continue;
    Fluxes Face = advect(Density, Heat, Flow, Volume, Spacing, At, X, Width);
    MassFlux[At] = Face.Mass;
    HeatFlux[At] = Face.Heat;
    Total += Face.Heat;
  }
  storeSum(Total, Result);
}

} // namespace

void smoothPlane(const Data &D, int N, void *Result) {
  Extents Size = planeOf(N);
  int Across = divideUp(Size.X, PointsPerWarp);
  int Steps = stepsFor(Size.Y - 2,
                       residentBlocks<smoothKernel>() / Across * WarpsPerBlock);
  dim3 Blocks(Across, divideUp(Size.Y - 2, Steps * WarpsPerBlock));
  smoothKernel<<<Blocks, BlockSize>>>(D.Floats, D.FloatsOut, Size, Steps,
                                      Result);
}

void diffuseSolid(const Data &D, int N, void *Result) {
  Extents Size = solidOf(N);
  int Across = divideUp(Size.X, PointsPerWarp);
  int Down = divideUp(Size.Y - 2, WarpsPerBlock);
  int Steps =
      stepsFor(Size.Z - 2, residentBlocks<diffuseKernel>() / (Across * Down));
  dim3 Blocks(Across, Down, divideUp(Size.Z - 2, Steps));
  diffuseKernel<<<Blocks, BlockSize>>>(D.Floats, D.FloatsOut, Size, Steps,
                                       Result);
}

void updateInterior(const Data &D, int N, void *Result) {
  int Width = planeOf(N).X;
  launchStriding<updateKernel>((N - 2 * Width) / 2, D.X, D.Z, Width, N - Width,
                               Result);
}

void advectPlane(const Data &D, int N, void *Result) {
  int Width = planeOf(N).X, Edge = AdvectionHalo * Width;
  launchStriding<advectKernel>(N - 2 * Edge, D.X, D.X + N, D.Y, D.Y + N,
                               D.Floats, D.Z, D.Z + N, Width, N - Edge, Result);
}
