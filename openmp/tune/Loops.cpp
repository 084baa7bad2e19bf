// One loop for each kind that wants its own launches: narrow and wide, light
// and heavy, with no accumulator, a small one, and bins.

#include "Loops.h"

#include <cmath>
#include <cstdint>

namespace xteam::tune {

void fillMemory(void *Memory, size_t Bytes) {
  auto *Words = static_cast<uint32_t *>(Memory);
#pragma omp target teams distribute parallel for is_device_ptr(Words)
  for (size_t I = 0; I < Bytes / sizeof(uint32_t); ++I) {
    uint64_t Mixed = (I + 1) * 0x9e3779b97f4a7c15;
    Mixed = (Mixed ^ (Mixed >> 32U)) * 0xd6e8feb86659fd93;
    // Clearing one exponent bit rules out infinities and NaNs.
    Words[I] = (Mixed >> 32U) & 0xbfffffff;
  }
}

template <typename Sum, typename Element>
static void sum(void *Memory, long N) {
  const auto *X = static_cast<Element *>(Memory);
  Sum S = 0;
#pragma omp target teams distribute parallel for is_device_ptr(X)              \
    reduction(+ : S)
  for (long I = 0; I < N; ++I)
    S += X[I];
}

static void dot(void *Memory, long N) {
  const double *X = static_cast<double *>(Memory), *Y = X + N;
  double S = 0;
#pragma omp target teams distribute parallel for is_device_ptr(X, Y)           \
    reduction(+ : S)
  for (long I = 0; I < N; ++I)
    S += X[I] * Y[I];
}

static void moments(void *Memory, long N) {
  const auto *X = static_cast<double *>(Memory);
  double First = 0, Second = 0, Third = 0, Fourth = 0;
#pragma omp target teams distribute parallel for is_device_ptr(X)              \
    reduction(+ : First, Second, Third, Fourth)
  for (long I = 0; I < N; ++I) {
    double Square = X[I] * X[I];
    First += X[I];
    Second += Square;
    Third += Square * X[I];
    Fourth += Square * Square;
  }
}

static void updateWithNorm(void *Memory, long N) {
  double *X = static_cast<double *>(Memory), *Y = X + N, *Z = Y + N;
  double S = 0;
#pragma omp target teams distribute parallel for is_device_ptr(X, Y, Z)        \
    reduction(+ : S)
  for (long I = 0; I < N; ++I) {
    Z[I] = (X[I] - Y[I]) / 4;
    S += Z[I] * Z[I];
  }
}

template <typename T> static void stencil(void *Memory, long N) {
  const auto *U = static_cast<T *>(Memory);
  long Side = std::lround(std::floor(std::sqrt(N)));
  T S = 0;
#pragma omp target teams distribute parallel for collapse(2) is_device_ptr(U)  \
    reduction(+ : S)
  for (long Row = 1; Row < Side - 1; ++Row)
    for (long Column = 1; Column < Side - 1; ++Column) {
      const T *At = U + (Row * Side) + Column;
      S += At[0] * (At[-1] + At[1] + At[-Side] + At[Side]);
    }
}

static void series(void * /*Memory*/, long N) {
  double S = 0;
#pragma omp target teams distribute parallel for reduction(+ : S)
  for (long I = 0; I < N; ++I)
    S += 1 / ((I + 1.0) * (I + 2.0));
}

static void sumOfLogarithms(void *Memory, long N) {
  const auto *X = static_cast<double *>(Memory);
  double S = 0;
#pragma omp target teams distribute parallel for is_device_ptr(X)              \
    reduction(+ : S)
  for (long I = 0; I < N; ++I)
    S += std::log(3 + X[I]);
}

static void rowVectors(void *Memory, long N) {
  const auto *X = static_cast<double *>(Memory);
  double Sums[16] = {};
#pragma omp target teams distribute parallel for is_device_ptr(X)              \
    reduction(+ : Sums)
  for (long I = 0; I < N; ++I)
    for (int J = 0; J < 16; ++J)
      Sums[J] += X[(16 * I) + J];
}

template <typename Bin, typename Key, int NumBins>
static void histogram(void *Memory, long N) {
  const auto *Keys = static_cast<Key *>(Memory);
  static Bin Storage[NumBins];
  Bin *Bins = Storage;
#pragma omp target teams distribute parallel for is_device_ptr(Keys)           \
    reduction(+ : Bins[0 : NumBins])
  for (long I = 0; I < N; ++I)
    Bins[Keys[I] % NumBins] += 1;
}

template <typename T> static void scale(void *Memory, long N) {
  T *X = static_cast<T *>(Memory), *Y = X + N;
#pragma omp target teams distribute parallel for is_device_ptr(X, Y)
  for (long I = 0; I < N; ++I)
    Y[I] = X[I] / 2;
}

static void update(void *Memory, long N) {
  double *X = static_cast<double *>(Memory), *Y = X + N, *Z = Y + N;
#pragma omp target teams distribute parallel for is_device_ptr(X, Y, Z)
  for (long I = 0; I < N; ++I)
    Z[I] = (X[I] - Y[I]) / 4;
}

std::vector<SampleLoop> sampleLoops() {
  return {
      {"sum of bytes", sum<uint64_t, uint8_t>, 1},
      {"sum of floats", sum<float, float>, 4},
      {"sum of doubles", sum<double, double>, 8},
      {"dot product", dot, 16},

      {"four moments", moments, 8},
      {"update with a norm", updateWithNorm, 24},
      {"stencil of floats", stencil<float>, 4},
      {"stencil of doubles", stencil<double>, 8},
      {"series", series, 0},
      {"sum of logarithms", sumOfLogarithms, 8},
      {"sum of vectors", rowVectors, 128},
      {"256 integer bins", histogram<uint32_t, uint8_t, 256>, 1},
      {"65536 integer bins", histogram<uint32_t, uint16_t, 65536>, 2},
      {"128 double bins", histogram<double, uint64_t, 128>, 8},
      {"scaled copy of floats", scale<float>, 8},
      {"update", update, 24},
  };
}

} // namespace xteam::tune
