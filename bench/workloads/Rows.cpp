// The kinds that reduce each row of a matrix: with launch clauses, nested in a
// combined loop, and in a serial loop.

#include "Shapes.h"
#include "Workload.h"

#include <cmath>

static void normaliseRows(const Data *Arrays, long N, void *Result) {
  int Length = NormalisedLength, Rows = numRows(N, Length);
  const float *In = Arrays->Floats;
  const float *Gain = columnWeights(*Arrays, N), *Bias = Gain + Length;
  float *Out = Arrays->FloatsOut;
  float Largest = 0;
#pragma omp target teams distribute num_teams(Rows) reduction(max : Largest)
  for (int Row = 0; Row < Rows; ++Row) {
    const float *X = In + Row * Length;
    float Mean = 0;
#pragma omp parallel for num_threads(256) reduction(+ : Mean)
    for (int I = 0; I < Length; ++I)
      Mean += X[I];
    Mean /= Length;

    float Variance = 0;
#pragma omp parallel for num_threads(256) reduction(+ : Variance)
    for (int I = 0; I < Length; ++I)
      Variance += (X[I] - Mean) * (X[I] - Mean);
    Variance /= Length;

    float Scale = 1 / std::sqrt(Variance + 1e-5F);
#pragma omp parallel for num_threads(256)
    for (int I = 0; I < Length; ++I)
      Out[Row * Length + I] = (X[I] - Mean) * Scale * Gain[I] + Bias[I];
    Largest = Variance > Largest ? Variance : Largest;
  }
  store(Result, Largest);
}

static void shortRowNorms(const Data *Arrays, long N, void *Result) {
  int Length = ShortLength, Rows = numRows(N, Length);
  const float *Matrix = Arrays->Floats;
  float *Norms = Arrays->FloatsOut;
  float Largest = 0;
#pragma omp target teams distribute thread_limit(64) reduction(max : Largest)
  for (int Row = 0; Row < Rows; ++Row) {
    float S = 0;
#pragma omp parallel for reduction(+ : S)
    for (int I = 0; I < Length; ++I)
      S += Matrix[Row * Length + I] * Matrix[Row * Length + I];
    Norms[Row] = S;
    Largest = S > Largest ? S : Largest;
  }
  store(Result, Largest);
}

static void longRowSums(const Data *Arrays, long N, void *Result) {
  int Rows = NumLongRows;
  long Length = N / Rows;
  const double *Matrix = Arrays->X;
  double *Sums = Arrays->Z;
  double Largest = -INFINITY;
#pragma omp target teams distribute reduction(max : Largest)
  for (int Row = 0; Row < Rows; ++Row) {
    double S = 0;
#pragma omp parallel for num_threads(512) reduction(+ : S)
    for (long I = 0; I < Length; ++I)
      S += Matrix[Row * Length + I];
    Sums[Row] = S;
    Largest = S > Largest ? S : Largest;
  }
  store(Result, Largest);
}

/// Correlates each windowed row with its mirror image.
static void rowSymmetries(const Data *Arrays, long N, void *Result) {
  int Rows = numRows(N, StagedLength);
  const float *Matrix = Arrays->Floats, *Window = columnWeights(*Arrays, N);
  float *Scores = Arrays->FloatsOut;
  float Largest = -INFINITY;
#pragma omp target teams distribute num_teams(Rows) thread_limit(128)          \
    reduction(max : Largest)
  for (int Row = 0; Row < Rows; ++Row) {
    float Windowed[StagedLength];
#pragma omp parallel for
    for (int I = 0; I < StagedLength; ++I)
      Windowed[I] = Matrix[Row * StagedLength + I] * Window[I];

    float S = 0;
#pragma omp parallel for reduction(+ : S)
    for (int I = 0; I < StagedLength; ++I)
      S += Windowed[I] * Windowed[StagedLength - 1 - I];
    Scores[Row] = S;
    Largest = S > Largest ? S : Largest;
  }
  store(Result, Largest);
}

std::vector<Workload> rowWorkloads() {
  return {
      storing({"rows-normalise", normaliseRows, 8, "r"}),
      storing({"rows-short", shortRowNorms, 4 + (4.0 / ShortLength), "f"}),
      storing({"rows-long", longRowSums, 8, "d"}),
      storing({"rows-team-array", rowSymmetries, 4, "f"}),
  };
}

static void distancesToQuery(const Data *Arrays, long N, void *Result) {
  int Length = NestedLength, Rows = numRows(N, Length);
  const float *Points = Arrays->Floats, *Query = columnWeights(*Arrays, N);
  float *Distances = Arrays->FloatsOut;
  float Largest = 0;
#pragma omp target teams distribute parallel for reduction(max : Largest)
  for (int Row = 0; Row < Rows; ++Row) {
    float S = 0;
#pragma omp parallel for reduction(+ : S)
    for (int I = 0; I < Length; ++I) {
      float Difference = Points[Row * Length + I] - Query[I];
      S += Difference * Difference;
    }
    Distances[Row] = S;
    Largest = S > Largest ? S : Largest;
  }
  store(Result, Largest);
}

static void scoresForQuery(const Data *Arrays, long N, void *Result) {
  int Length = SimdLength, Rows = numRows(N, Length);
  const float *Keys = Arrays->Floats, *Query = columnWeights(*Arrays, N);
  float *Scores = Arrays->FloatsOut;
  float Largest = -INFINITY;
#pragma omp target teams distribute parallel for reduction(max : Largest)
  for (int Row = 0; Row < Rows; ++Row) {
    float S = 0;
#pragma omp simd reduction(+ : S)
    for (int I = 0; I < Length; ++I)
      S += Keys[Row * Length + I] * Query[I];
    Scores[Row] = S;
    Largest = S > Largest ? S : Largest;
  }
  store(Result, Largest);
}

std::vector<Workload> nestedWorkloads() {
  return {
      storing({"nested-parallel", distancesToQuery, 4, "f"}),
      storing({"nested-simd", scoresForQuery, 4 + (4.0 / SimdLength), "f"}),
  };
}

static void matrixTimesVector(const Data *Arrays, long N, void *Result) {
  int Columns = planeOf(N).X, Rows = planeOf(N).Y;
  const double *Matrix = Arrays->X, *In = Arrays->Y;
  double *Out = Arrays->Z;
  double Largest = -INFINITY;
#pragma omp target teams distribute parallel for reduction(max : Largest)
  for (int Row = 0; Row < Rows; ++Row) {
    double S = 0;
    for (int Column = 0; Column < Columns; ++Column)
      S += Matrix[Row * Columns + Column] * In[Column];
    Out[Row] = S;
    Largest = S > Largest ? S : Largest;
  }
  store(Result, Largest);
}

std::vector<Workload> serialSumWorkloads() {
  return {storing({"matvec", matrixTimesVector, 8, "d"})};
}
