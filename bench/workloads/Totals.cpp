// The kinds that reach one total without a combined construct's reduction
// clause: with no teams, in CUDA's manner, and by atomics.

#include "Workload.h"

#include <algorithm>
#include <omp.h>

static void dotWithoutTeams(const Data *Arrays, long N, void *Result) {
  const double *X = Arrays->X, *Y = Arrays->Y;
  double S = 0;
#pragma omp target parallel for reduction(+ : S)
  for (long I = 0; I < N; ++I)
    S += X[I] * Y[I];
  store(Result, S);
}

static void sumWithoutTeams(const Data *Arrays, long N, void *Result) {
  const double *X = Arrays->X;
  double S = 0;
#pragma omp target map(tofrom : S)
  {
#pragma omp parallel for reduction(+ : S)
    for (long I = 0; I < N; ++I)
      S += X[I];
  }
  store(Result, S);
}

std::vector<Workload> noTeamsWorkloads() {
  return {
      {"no-teams-combined", dotWithoutTeams, 16, "d", "dot"},
      {"no-teams-split", sumWithoutTeams, 8, "d", "sum-f64"},
  };
}

constexpr int TeamSize = 256;

static int teamsFor(long N) {
  return std::min((N + TeamSize - 1) / TeamSize, 1024L);
}

static void gridStrideSum(const Data *Arrays, long N, void *Result) {
  const float *X = Arrays->Floats;
  int Teams = teamsFor(N);
  float S = 0;
#pragma omp target teams num_teams(Teams) thread_limit(TeamSize)               \
    reduction(+ : S)
#pragma omp parallel reduction(+ : S)
  {
    int Threads = omp_get_num_threads();
    long First = omp_get_team_num() * Threads + omp_get_thread_num();
    long Stride = omp_get_num_teams() * Threads;
    for (long I = First; I < N; I += Stride)
      S += X[I];
  }
  store(Result, S);
}

static void treeDot(const Data *Arrays, long N, void *Result) {
  const double *X = Arrays->X, *Y = Arrays->Y;
  int Teams = teamsFor(N);
  double Total = 0;
#pragma omp target teams num_teams(Teams) thread_limit(TeamSize)               \
    map(tofrom : Total)
  {
    double Partial[TeamSize];
#pragma omp parallel
    {
      int Thread = omp_get_thread_num(), Threads = omp_get_num_threads();
      double S = 0;
      for (long I = omp_get_team_num() * Threads + Thread; I < N;
           I += omp_get_num_teams() * Threads)
        S += X[I] * Y[I];
      Partial[Thread] = S;

      // A team may have fewer threads than its limit.
      for (int Half = TeamSize / 2; Half > 0; Half /= 2) {
#pragma omp barrier
        if (Thread < Half && Thread + Half < Threads)
          Partial[Thread] += Partial[Thread + Half];
      }
      if (Thread == 0) {
#pragma omp atomic
        Total += Partial[0];
      }
    }
  }
  store(Result, Total);
}

std::vector<Workload> cudaStyleWorkloads() {
  return {
      {"grid-stride", gridStrideSum, 4, "f", "sum-f32"},
      {"tree-sum", treeDot, 16, "d", "dot"},
  };
}

static void atomicSum(const Data *Arrays, long N, void *Result) {
  const float *X = Arrays->Floats;
  float Total = 0;
#pragma omp target teams distribute parallel for map(tofrom : Total)
  for (long I = 0; I < N; ++I) {
#pragma omp atomic
    Total += X[I];
  }
  store(Result, Total);
}

static void atomicCount(const Data *Arrays, long N, void *Result) {
  const float *X = Arrays->Floats;
  int Count = 0;
#pragma omp target teams distribute parallel for map(tofrom : Count)
  for (long I = 0; I < N; ++I)
    if (X[I] > 1) {
#pragma omp atomic
      ++Count;
    }
  store(Result, Count);
}

std::vector<Workload> atomicWorkloads() {
  return {
      {"atomic-sum", atomicSum, 4, "f", "sum-f32"},
      {"atomic-count", atomicCount, 4, "i"},
  };
}
