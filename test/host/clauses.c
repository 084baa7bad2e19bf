// A clause that the program cannot observe only bounds the launch, and one that
// it can observe is kept. A loop without `teams`, and a few long rows, get more
// teams than the program gives them.
//
// RUN: %cc_sim --offload-arch=gfx90a -O1 %s -o %t
// RUN: XTEAM_TRACE=1 %t 2>&1 | FileCheck %s

#include <assert.h>
#include <omp.h>

enum { Rows = 4, Length = 1 << 15, N = Rows * Length };
static char Ones[N];

static int sumOfRows(int Count, int Width, int Teams, int Threads) {
  int Total = 0;
#pragma omp target teams distribute num_teams(Teams) thread_limit(Threads)     \
    reduction(+ : Total)
  for (int Row = 0; Row < Count; ++Row)
#pragma omp parallel for num_threads(Threads) reduction(+ : Total)
    for (int I = 0; I < Width; ++I)
      Total += Ones[Row * Width + I];
  return Total;
}

int main(void) {
  for (int I = 0; I < N; ++I)
    Ones[I] = 1;

  // Many short rows share a team, but no bound is exceeded.
  // CHECK: _sumOfRows_{{.*}} grid={{[0-9][0-9]?}}x
  // CHECK: _sumOfRows_{{.*}} grid={{[1-3]}}x{{[1-9]|[1-3][0-9]|40}}{{ }}
  assert(sumOfRows(500, 4, 500, 256) == 2000);
  assert(sumOfRows(50, 400, 3, 40) == 20000);

  // CHECK: trip=10 {{.*}} grid=37x{{.*}} from=user
  int Teams = 0;
#pragma omp target teams distribute parallel for num_teams(37)                 \
    reduction(max : Teams)
  for (int I = 0; I < 10; ++I)
    Teams = omp_get_num_teams();
  assert(Teams == 37);

  // CHECK: trip=131072 {{.*}} grid={{[2-9]|[0-9][0-9]+}}x
  int Sum = 0;
#pragma omp target parallel for reduction(+ : Sum) map(Sum)
  for (int I = 0; I < N; ++I)
    Sum += Ones[I];
  assert(Sum == N);

  // CHECK: trip=4 {{.*}} grid={{[5-9]|[0-9][0-9]+}}x
  int Sums[Rows];
#pragma omp target teams distribute map(from : Sums)
  for (int Row = 0; Row < Rows; ++Row) {
    int OfRow = Row;
#pragma omp parallel for reduction(+ : OfRow)
    for (int I = 0; I < Length; ++I)
      OfRow += Ones[Row * Length + I];
    Sums[Row] = OfRow;
  }
  for (int Row = 0; Row < Rows; ++Row)
    assert(Sums[Row] == Length + Row);
}
