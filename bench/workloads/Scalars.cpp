// Combined constructs that reduce to a few numbers.

#include "Workload.h"

#include <algorithm>
#include <array>
#include <climits>
#include <cmath>
#include <complex>

template <typename Sum, typename Element>
static Sum sum(const Element *X, long N) {
  Sum S = 0;
#pragma omp target teams distribute parallel for reduction(+ : S)
  for (long I = 0; I < N; ++I)
    S += X[I];
  return S;
}

static void sumDoubles(const Data *Arrays, long N, void *Result) {
  store(Result, sum<double>(Arrays->X, N));
}

static void sumFloats(const Data *Arrays, long N, void *Result) {
  store(Result, sum<float>(Arrays->Floats, N));
}

static void sumBytes(const Data *Arrays, long N, void *Result) {
  store(Result, sum<uint64_t>(Arrays->Bytes, N));
}

static void sumUnaligned(const Data *Arrays, long N, void *Result) {
  store(Result, sum<float>(Arrays->Floats + 1, N));
}

static void maxInts(const Data *Arrays, long N, void *Result) {
  const int32_t *X = Arrays->Ints;
  int32_t Max = INT_MIN;
#pragma omp target teams distribute parallel for reduction(max : Max)
  for (long I = 0; I < N; ++I)
    Max = X[I] > Max ? X[I] : Max;
  store(Result, Max);
}

static void dot(const Data *Arrays, long N, void *Result) {
  const double *X = Arrays->X, *Y = Arrays->Y;
  double S = 0;
#pragma omp target teams distribute parallel for reduction(+ : S)
  for (long I = 0; I < N; ++I)
    S += X[I] * Y[I];
  store(Result, S);
}

static void statistics(const Data *Arrays, long N, void *Result) {
  const double *X = Arrays->X;
  double Sum = 0, Squares = 0, Min = INFINITY, Max = -INFINITY;
#pragma omp target teams distribute parallel for reduction(+ : Sum, Squares)   \
    reduction(min : Min) reduction(max : Max)
  for (long I = 0; I < N; ++I) {
    Sum += X[I];
    Squares += X[I] * X[I];
    Min = X[I] < Min ? X[I] : Min;
    Max = X[I] > Max ? X[I] : Max;
  }
  store(Result, std::array{Sum, Squares, Min, Max});
}

namespace {

struct Indexed {
  double Value = INFINITY;
  long Index = -1;
};

Indexed lower(Indexed A, Indexed B) {
  return B.Value < A.Value || (B.Value == A.Value && B.Index < A.Index) ? B : A;
}

struct Box {
  float Low[3] = {INFINITY, INFINITY, INFINITY};
  float High[3] = {-INFINITY, -INFINITY, -INFINITY};

  void include(const float *OtherLow, const float *OtherHigh) {
    for (int Axis = 0; Axis < 3; ++Axis) {
      Low[Axis] = std::min(Low[Axis], OtherLow[Axis]);
      High[Axis] = std::max(High[Axis], OtherHigh[Axis]);
    }
  }
};

using Complex = std::complex<double>;

} // namespace

#pragma omp declare reduction(lowest:Indexed : omp_out = lower(omp_out, omp_in))
#pragma omp declare reduction(                                                 \
        hull:Box : omp_out.include(omp_in.Low, omp_in.High))
#pragma omp declare reduction(plus:Complex : omp_out += omp_in)

static void minimumWithIndex(const Data *Arrays, long N, void *Result) {
  const double *X = Arrays->X;
  Indexed Best;
#pragma omp target teams distribute parallel for reduction(lowest : Best)
  for (long I = 0; I < N; ++I)
    if (X[I] < Best.Value)
      Best = {X[I], I};
  store(Result, Best);
}

static void boundingBox(const Data *Arrays, long N, void *Result) {
  const float *Points = Arrays->Floats;
  Box Bounds;
#pragma omp target teams distribute parallel for reduction(hull : Bounds)
  for (long I = 0; I < N; ++I)
    Bounds.include(&Points[3 * I], &Points[3 * I]);
  store(Result, Bounds);
}

static void complexDot(const Data *Arrays, long N, void *Result) {
  const auto *X = reinterpret_cast<const Complex *>(Arrays->X);
  const auto *Y = reinterpret_cast<const Complex *>(Arrays->Y);
  Complex S = 0;
#pragma omp target teams distribute parallel for reduction(plus : S)
  for (long I = 0; I < N; ++I)
    S += std::conj(X[I]) * Y[I];
  store(Result, S);
}

static void piSeries(const Data * /*Arrays*/, long N, void *Result) {
  double Step = 1.0 / N, Pi = 0;
#pragma omp target teams distribute parallel for reduction(+ : Pi)
  for (long I = 0; I < N; ++I) {
    double X = (I + 0.5) * Step;
    Pi += 4 * Step / (1 + X * X);
  }
  store(Result, Pi);
}

static void sumExponentials(const Data *Arrays, long N, void *Result) {
  const double *X = Arrays->X;
  double S = 0;
#pragma omp target teams distribute parallel for reduction(+ : S)
  for (long I = 0; I < N; ++I)
    S += std::exp(X[I]);
  store(Result, S);
}

std::vector<Workload> scalarWorkloads() {
  return {
      {"sum-f64", sumDoubles, 8, "d"},
      {"sum-f32", sumFloats, 4, "f"},
      {"max-i32", maxInts, 4, "i"},
      {"sum-bytes", sumBytes, 1, "l"},
      {"dot", dot, 16, "d"},
      {"statistics", statistics, 8, "dddd"},
      {"min-index", minimumWithIndex, 8, "dl"},
      {"complex-dot", complexDot, 32, "dd"},
      {"bounding-box", boundingBox, 12, "ffffff"},
      {"unaligned", sumUnaligned, 4, "f"},
      {"pi", piSeries, 0, "d"},
      {"exp", sumExponentials, 8, "d"},
  };
}
