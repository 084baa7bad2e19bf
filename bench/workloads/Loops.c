// The pragma in C.

#include "Data.h"

void dotInC(const Data *Arrays, long N, void *Result) {
  const double *X = Arrays->X, *Y = Arrays->Y;
  double S = 0;
#pragma omp target teams distribute parallel for reduction(+ : S)
  for (int I = 0; I < (int)N; ++I)
    S += X[I] * Y[I];
  *(double *)Result = S;
}
