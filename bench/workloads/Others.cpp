// Loops that do not count towards the means: other languages and ways to pass
// data, the entry points, and a kernel without a reduction.

#include "Workload.h"

extern "C" {
void dotInC(const Data *Arrays, long N, void *Result);
void sumByEntryPoint(const Data *Arrays, long N, void *Result);
double fortran_sum(const double *X, int N);
double fortran_dot(const double *X, const double *Y, int N);
int32_t fortran_max(const int32_t *X, int N);
void fortran_statistics(const double *X, int N, void *Results);
double fortran_assumed_shape_dot(const double *X, const double *Y, int N);
double fortran_resident_dot(const double *X, const double *Y, int N);
double fortran_jacobi(const double *U, int Side);
}

static void axpy(const Data *Arrays, long N, void * /*Result*/) {
  const double *X = Arrays->X, *Y = Arrays->Y;
  double *Z = Arrays->Z;
#pragma omp target teams distribute parallel for
  for (long I = 0; I < N; ++I)
    Z[I] = 0.5 * X[I] + Y[I];
}

/// With map clauses, as Fortran's arrays have by default.
static void mappedDot(const Data *Arrays, long N, void *Result) {
  const double *X = Arrays->X, *Y = Arrays->Y;
  double S = 0;
#pragma omp target teams distribute parallel for reduction(+ : S)              \
    map(to : X[0 : N], Y[0 : N])
  for (long I = 0; I < N; ++I)
    S += X[I] * Y[I];
  store(Result, S);
}

template <typename Term> static double sumOf(long N, Term Value) {
  double S = 0;
#pragma omp target teams distribute parallel for reduction(+ : S)
  for (long I = 0; I < N; ++I)
    S += Value(I);
  return S;
}

static void lambdaDot(const Data *Arrays, long N, void *Result) {
  const double *X = Arrays->X, *Y = Arrays->Y;
  store(Result, sumOf(N, [X, Y](long I) { return X[I] * Y[I]; }));
}

std::vector<Workload> otherWorkloads() {
  return {
      {"axpy", axpy, 24, ""},
      {"mapped-dot", mappedDot, 16, "d", "dot"},
      {"lambda-dot", lambdaDot, 16, "d", "dot"},
      {"c-dot", dotInC, 16, "d", "dot"},
#ifdef WITH_ENTRY_POINTS
      {"entry-point", sumByEntryPoint, 8, "d", "sum-f64", true},
#endif
#ifdef WITH_FORTRAN
      {"fortran-sum",
       [](const Data *Arrays, long N, void *Result) {
         store(Result, fortran_sum(Arrays->X, N));
       },
       8, "d", "sum-f64"},
      {"fortran-dot",
       [](const Data *Arrays, long N, void *Result) {
         store(Result, fortran_dot(Arrays->X, Arrays->Y, N));
       },
       16, "d", "dot"},
      {"fortran-assumed-shape",
       [](const Data *Arrays, long N, void *Result) {
         store(Result, fortran_assumed_shape_dot(Arrays->X, Arrays->Y, N));
       },
       16, "d", "dot"},
      {"fortran-resident",
       [](const Data *Arrays, long N, void *Result) {
         store(Result, fortran_resident_dot(Arrays->X, Arrays->Y, N));
       },
       16, "d", "dot"},
      {"fortran-max",
       [](const Data *Arrays, long N, void *Result) {
         store(Result, fortran_max(Arrays->Ints, N));
       },
       4, "i", "max-i32"},
      {"fortran-statistics",
       [](const Data *Arrays, long N, void *Result) {
         fortran_statistics(Arrays->X, N, Result);
       },
       8, "dddd", "statistics"},
      {"fortran-jacobi",
       [](const Data *Arrays, long N, void *Result) {
         store(Result, fortran_jacobi(Arrays->X, gridSide(N)));
       },
       8, "d", "jacobi"},
#endif
  };
}
