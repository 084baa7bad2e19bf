// Solves Poisson's equation in a cube, with a uniform source and zero on the
// boundary, by conjugate gradients on the seven-point stencil. It is plain
// OpenMP: nothing here is particular to Xteam. See ../README.md for how to run
// it.

#include "ConjugateGradient.h"
#include "Ranks.h"

#include <memory>

/// One rank's planes of the cube, inside a layer of ghost points. Ghosts on the
/// cube's boundary stay zero, so vector updates can run straight through them.
struct Slab {
  int Side, Planes;

  int row() const { return Side + 2; }
  int plane() const { return row() * row(); }
  long size() const { return long{plane()} * (Planes + 2); }
};

static void setSource(Slab Grid, double *R, double *P) {
  int Side = Grid.Side, Planes = Grid.Planes, Row = Grid.row();
#pragma omp target teams distribute parallel for collapse(3)
  for (int K = 1; K <= Planes; ++K)
    for (int J = 1; J <= Side; ++J)
      for (int I = 1; I <= Side; ++I) {
        int At = (((K * Row) + J) * Row) + I;
        R[At] = P[At] = 1;
      }
}

/// Q = A P. Returns P.Q.
static double applyStencil(Slab Grid, const double *P, double *Q) {
  int Side = Grid.Side, Planes = Grid.Planes;
  int Row = Grid.row(), Plane = Grid.plane();
  double Dot = 0;
#pragma omp target teams distribute parallel for collapse(3) reduction(+ : Dot)
  for (int K = 1; K <= Planes; ++K)
    for (int J = 1; J <= Side; ++J)
      for (int I = 1; I <= Side; ++I) {
        int At = (K * Plane) + (J * Row) + I;
        double Value = (6 * P[At]) - P[At - 1] - P[At + 1] - P[At - Row] -
                       P[At + Row] - P[At - Plane] - P[At + Plane];
        Dot += P[At] * Value;
        Q[At] = Value;
      }
  return Dot;
}

/// X += Alpha P and R -= Alpha Q. Returns R.R.
static double step(int N, double Alpha, const double *P, const double *Q,
                   double *X, double *R) {
  double Norm = 0;
#pragma omp target teams distribute parallel for reduction(+ : Norm)
  for (int I = 0; I < N; ++I) {
    X[I] += Alpha * P[I];
    R[I] -= Alpha * Q[I];
    Norm += R[I] * R[I];
  }
  return Norm;
}

/// P = R + Beta P.
static void combine(int N, double Beta, const double *R, double *P) {
#pragma omp target teams distribute parallel for
  for (int I = 0; I < N; ++I)
    P[I] = R[I] + (Beta * P[I]);
}

/// The solution X, the residual R, the direction P, and Q = A P.
class System {
public:
  System(const Ranks &World, int Side)
      : World(World),
        Grid{Side, (Side + World.Count - 1 - World.Mine) / World.Count},
        Ghosts(Grid.plane()), Own(Grid.plane() * Grid.Planes),
        Storage(new double[4 * Grid.size()]), X(Storage.get()),
        R(X + Grid.size()), P(R + Grid.size()), Q(P + Grid.size()) {
    double *All = X;
    long Count = 4 * Grid.size();
#pragma omp target enter data map(alloc : All[0 : Count])
#pragma omp target teams distribute parallel for
    for (long I = 0; I < Count; ++I)
      All[I] = 0;
  }

  ~System() {
    [[maybe_unused]] double *All = X;
#pragma omp target exit data map(delete : All[0 : 4 * Grid.size()])
  }

  double start() {
    setSource(Grid, R, P);
    return advance(0);
  }

  double applyToDirection() { return apply(P); }

  double advance(double Alpha) {
    return World.sum(
        step(Own, Alpha, P + Ghosts, Q + Ghosts, X + Ghosts, R + Ghosts));
  }

  void turn(double Beta) { combine(Own, Beta, R + Ghosts, P + Ghosts); }

  /// The squared norm of b - A X. This ends the solve.
  double trueResidual() {
    apply(X);
    setSource(Grid, R, P);
    return advance(1);
  }

private:
  double apply(double *V) {
    World.exchangeGhosts(V, Grid.plane(), Grid.Planes);
    return World.sum(applyStencil(Grid, V, Q));
  }

  const Ranks &World;
  Slab Grid;
  /// The points before this rank's planes, and those in them.
  int Ghosts, Own;
  std::unique_ptr<double[]> Storage;
  double *X, *R, *P, *Q;
};

int main(int Count, char **Words) {
  Options Chosen(Count, Words);
  Ranks World;
  if (World.Count > Chosen.Side) {
    std::fprintf(stderr, "error: %d ranks cannot share %d planes\n",
                 World.Count, Chosen.Side);
    return 2;
  }
  System Vectors(World, Chosen.Side);
  return solve(Vectors, Chosen.MaxIterations, World.Mine == 0) ? 0 : 1;
}
