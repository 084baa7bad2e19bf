// How the workloads of the kinds and their twins lay out N elements, where N is
// a power of two.

#ifndef XTEAM_BENCH_SHAPES_H
#define XTEAM_BENCH_SHAPES_H

#include "Data.h"

constexpr int NormalisedLength = 768, ShortLength = 48, StagedLength = 256;
constexpr int NestedLength = 512, SimdLength = 128;
constexpr int NumLongRows = 8;

/// There is at least one row. The arrays' padding has room for it.
inline int numRows(long N, int Length) { return N < Length ? 1 : N / Length; }

/// Coefficients for the columns of a matrix that starts at Floats.
inline const float *columnWeights(const Data &Arrays, long N) {
  return Arrays.Floats + (2 * N);
}

/// X is the index that is contiguous in memory.
struct Extents {
  int X, Y, Z;
};

/// The least power of two whose given power is at least N.
inline int rootOf(long N, int Power) {
  return 1 << ((__builtin_ctzl(N) + Power - 1) / Power);
}

inline Extents planeOf(long N) {
  int X = rootOf(N, 2);
  return {X, static_cast<int>(N / X), 1};
}

inline Extents solidOf(long N) {
  int X = rootOf(N, 3);
  Extents Rest = planeOf(N / X);
  return {X, Rest.X, Rest.Y};
}

#endif
