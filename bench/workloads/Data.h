// The arrays that every workload reads. Each loop takes their first elements.

#ifndef XTEAM_BENCH_DATA_H
#define XTEAM_BENCH_DATA_H

#include <stdint.h>

enum {
  NumColumns = 32,
  RowLength = 512,
  NonzerosPerRow = 16,
  NumClasses = 8,
  NumWeightedBins = 64,
};

typedef struct Data {
  /// Two doubles for each element, so that they can be read as complex numbers.
  double *X, *Y;
  /// Written by the loops that store. Z has two for each element.
  double *Z;
  float *FloatsOut;
  /// Three for each element. Multiples of 1/8, whose sums are exact in float.
  float *Floats;
  int32_t *Ints;
  uint16_t *Shorts;
  uint8_t *Bytes;
  uint8_t *EqualBytes;
  /// A banded matrix in CSR form, whose values are X.
  int32_t *RowStarts, *Columns;
} Data;

/// The side of the square grid that stands for N elements.
static inline long gridSide(long N) { return (long)__builtin_sqrt((double)N); }

#endif
