// Reductions of array sections.

#include "Workload.h"

#include <algorithm>

static void columnSums(const Data *Arrays, long N, void *Result) {
  const double *Matrix = Arrays->X;
  auto *Sums = static_cast<double *>(Result);
  std::fill_n(Sums, NumColumns, 0);
#pragma omp target teams distribute parallel for reduction(                    \
        + : Sums[0 : NumColumns])
  for (long Row = 0; Row < N / NumColumns; ++Row)
    for (int Column = 0; Column < NumColumns; ++Column)
      Sums[Column] += Matrix[Row * NumColumns + Column];
}

static void countClasses(const Data *Arrays, long N, void *Result) {
  const int32_t *X = Arrays->Ints;
  auto *Counts = static_cast<uint32_t *>(Result);
  std::fill_n(Counts, NumClasses, 0);
#pragma omp target teams distribute parallel for reduction(                    \
        + : Counts[0 : NumClasses])
  for (long I = 0; I < N; ++I)
    ++Counts[X[I] & (NumClasses - 1)];
}

template <typename Element>
static void histogram(const Element *X, long N, void *Result) {
  constexpr int NumBins = 1 << (8 * sizeof(Element));
  auto *Bins = static_cast<uint32_t *>(Result);
  std::fill_n(Bins, NumBins, 0);
#pragma omp target teams distribute parallel for reduction(                    \
        + : Bins[0 : NumBins])
  for (long I = 0; I < N; ++I)
    ++Bins[X[I]];
}

static void byteHistogram(const Data *Arrays, long N, void *Result) {
  histogram(Arrays->Bytes, N, Result);
}

static void skewedHistogram(const Data *Arrays, long N, void *Result) {
  histogram(Arrays->EqualBytes, N, Result);
}

static void weightedBins(const Data *Arrays, long N, void *Result) {
  const double *Weights = Arrays->X;
  const int32_t *Keys = Arrays->Ints;
  auto *Bins = static_cast<double *>(Result);
  std::fill_n(Bins, NumWeightedBins, 0);
#pragma omp target teams distribute parallel for reduction(                    \
        + : Bins[0 : NumWeightedBins])
  for (long I = 0; I < N; ++I)
    Bins[Keys[I] & (NumWeightedBins - 1)] += Weights[I];
}

std::vector<Workload> arrayWorkloads() {
  return {
      {"column-sums", columnSums, 8, std::string(NumColumns, 'd')},
      {"count-8", countClasses, 4, std::string(NumClasses, 'i')},
      {"histogram", byteHistogram, 1, std::string(256, 'i')},
      {"histogram-skewed", skewedHistogram, 1, std::string(256, 'i')},
      {"weighted-bins", weightedBins, 12, std::string(NumWeightedBins, 'd')},
// Without fusing, each thread would need its own 256 KB of bins.
#ifndef WITHOUT_FUSING
      {"histogram-64k",
       [](const Data *Arrays, long N, void *Result) {
         histogram(Arrays->Shorts, N, Result);
       },
       2, std::string(65536, 'i')},
#endif
  };
}
