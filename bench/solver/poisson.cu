// The solver of examples/poisson in CUDA. Each kernel with a reduction is one
// CUB call, and the kernel without one is not waited for.

#include "../../examples/poisson/ConjugateGradient.h"
#include "../cuda/Check.h"

#include <cub/device/device_for.cuh>
#include <cub/device/device_reduce.cuh>
#include <thrust/iterator/counting_iterator.h>

struct Cube {
  unsigned Side, Row, Plane;

  int points() const { return Side * Side * Side; }
  __host__ __device__ int at(unsigned Point) const {
    unsigned Line = Point / Side;
    return (Line / Side + 1) * Plane + (Line % Side + 1) * Row + Point % Side +
           1;
  }
};

struct System {
  explicit System(unsigned Side)
      : Grid{Side, Side + 2, (Side + 2) * (Side + 2)}, Own(Grid.Plane * Side) {
    size_t Bytes = sizeof(double) * Grid.Plane * Grid.Row;
    for (double **Vector : {&X, &R, &P, &Q}) {
      *Vector = static_cast<double *>(allocate(Bytes));
      check(cudaMemset(*Vector, 0, Bytes));
    }
  }

  template <typename Term> double sum(int First, int Count, Term Map) {
    size_t Bytes = TemporaryBytes;
    check(cub::DeviceReduce::TransformReduce(
        Temporary, Bytes, thrust::counting_iterator<int>(First), Sum, Count,
        cuda::std::plus<>(), Map, 0.0));
    double Result = 0;
    check(cudaMemcpy(&Result, Sum, sizeof(Result), cudaMemcpyDeviceToHost));
    return Result;
  }

  void setSource() {
    check(cub::DeviceFor::Bulk(Grid.points(), [*this] __device__(int Point) {
      R[Grid.at(Point)] = P[Grid.at(Point)] = 1;
    }));
  }

  double apply(const double *V) {
    Cube G = Grid;
    double *Out = Q;
    return sum(0, G.points(), [G, V, Out] __host__ __device__(int Point) {
      const double *At = V + G.at(Point);
      int Row = G.Row, Plane = G.Plane;
      double Value = 6 * At[0] - At[-1] - At[1] - At[-Row] - At[Row] -
                     At[-Plane] - At[Plane];
      double Term = At[0] * Value;
      Out[At - V] = Value;
      return Term;
    });
  }

  double start() {
    setSource();
    return advance(0);
  }

  double applyToDirection() { return apply(P); }

  double advance(double Alpha) {
    System S = *this;
    return sum(Grid.Plane, Own, [S, Alpha] __host__ __device__(int I) {
      S.X[I] += Alpha * S.P[I];
      S.R[I] -= Alpha * S.Q[I];
      return S.R[I] * S.R[I];
    });
  }

  void turn(double Beta) {
    check(cub::DeviceFor::Bulk(Own, [*this, Beta] __device__(int Offset) {
      int I = Grid.Plane + Offset;
      P[I] = R[I] + Beta * P[I];
    }));
  }

  double trueResidual() {
    apply(X);
    setSource();
    return advance(1);
  }

  static constexpr size_t TemporaryBytes = 1 << 20;
  Cube Grid;
  int Own;
  double *X, *R, *P, *Q;
  void *Temporary = allocate(TemporaryBytes);
  double *Sum = static_cast<double *>(allocate(sizeof(double)));
};

int main(int Count, char **Words) {
  Options Chosen(Count, Words);
  System Vectors(Chosen.Side);
  return solve(Vectors, Chosen.MaxIterations, true) ? 0 : 1;
}
