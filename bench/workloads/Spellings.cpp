// Other directives and loop forms than the combined construct over one index.

#include "Workload.h"

#include <cmath>

static void split(const Data *Arrays, long N, void *Result) {
  const double *X = Arrays->X;
  double S = 0;
#pragma omp target map(tofrom : S)
#pragma omp teams reduction(+ : S)
#pragma omp distribute parallel for reduction(+ : S)
  for (long I = 0; I < N; ++I)
    S += X[I];
  store(Result, S);
}

static void teamsLoop(const Data *Arrays, long N, void *Result) {
  const double *X = Arrays->X;
  double S = 0;
#pragma omp target teams loop reduction(+ : S)
  for (long I = 0; I < N; ++I)
    S += X[I];
  store(Result, S);
}

static void countDown(const Data *Arrays, long N, void *Result) {
  const double *X = Arrays->X;
  double S = 0;
#pragma omp target teams distribute parallel for reduction(+ : S)
  for (long I = N - 1; I >= 0; --I)
    S += X[I];
  store(Result, S);
}

static void jacobiResidual(const Data *Arrays, long N, void *Result) {
  const double *U = Arrays->X;
  int Side = gridSide(N);
  double S = 0;
#pragma omp target teams distribute parallel for collapse(2) reduction(+ : S)
  for (int Row = 1; Row < Side - 1; ++Row)
    for (int Column = 1; Column < Side - 1; ++Column) {
      int At = Row * Side + Column;
      double R =
          4 * U[At] - U[At - 1] - U[At + 1] - U[At - Side] - U[At + Side];
      S += R * R;
    }
  store(Result, S);
}

static void axpyWithNorm(const Data *Arrays, long N, void *Result) {
  const double *X = Arrays->X, *Y = Arrays->Y;
  double *Z = Arrays->Z;
  double S = 0;
#pragma omp target teams distribute parallel for reduction(+ : S)
  for (long I = 0; I < N; ++I) {
    Z[I] = 0.5 * X[I] + Y[I];
    S += Z[I] * Z[I];
  }
  store(Result, S);
}

static void rowSums(const Data *Arrays, long N, void *Result) {
  const double *Matrix = Arrays->X;
  double *Sums = Arrays->Z;
  double Largest = -INFINITY;
#pragma omp target teams distribute reduction(max : Largest)
  for (long Row = 0; Row < N / RowLength; ++Row) {
    double S = 0;
#pragma omp parallel for reduction(+ : S)
    for (int Column = 0; Column < RowLength; ++Column)
      S += Matrix[Row * RowLength + Column];
    Sums[Row] = S;
    Largest = S > Largest ? S : Largest;
  }
  store(Result, Largest);
}

static void sparseProductWithNorm(const Data *Arrays, long N, void *Result) {
  const int32_t *Starts = Arrays->RowStarts, *Columns = Arrays->Columns;
  const double *Values = Arrays->X, *In = Arrays->Y;
  double *Out = Arrays->Z;
  double Norm = 0;
#pragma omp target teams distribute reduction(+ : Norm)
  for (long Row = 0; Row < N / NonzerosPerRow; ++Row) {
    double S = 0;
#pragma omp parallel for reduction(+ : S)
    for (int K = Starts[Row]; K < Starts[Row + 1]; ++K)
      S += Values[K] * In[Columns[K]];
    Out[Row] = S;
    Norm += S * S;
  }
  store(Result, Norm);
}

std::vector<Workload> spellingWorkloads() {
  return {
      {"split", split, 8, "d", "sum-f64"},
      {"teams-loop", teamsLoop, 8, "d", "sum-f64"},
      {"count-down", countDown, 8, "d", "sum-f64"},
      {"jacobi", jacobiResidual, 8, "d"},
      {"axpy-norm", axpyWithNorm, 24, "d"},
      {"row-sums", rowSums, 8, "d"},
      {"spmv-norm", sparseProductWithNorm, 12 + (20.0 / int{NonzerosPerRow}),
       "d"},
  };
}
