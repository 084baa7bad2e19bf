// What programs use besides threads works, with a GPU's arithmetic and grids.

// DEFINE: %{build} = %cxx_sim --xteam-plain -fopenmp-extensions %s -o %t
// RUN: %{build} --offload-arch=sm_90 -O2 && %t | FileCheck %s -D#DEFAULT=128
// RUN: env OMP_NUM_TEAMS=3 OMP_TEAMS_THREAD_LIMIT=64 %t | FileCheck %s --check-prefix=CAPPED
// RUN: %{build} --offload-arch=gfx90a -O2 && %t | FileCheck %s -D#DEFAULT=256
// RUN: %{build} --offload-arch=gfx1100 -O0 -g && %t | FileCheck %s -D#DEFAULT=256

#include <math.h>
#include <omp.h>
#include <ompx.h>
#include <stdio.h>

#pragma omp begin declare target
struct Constructed {
  double Value;
  explicit Constructed(double Square) : Value(sqrt(Square)) {}
};
Constructed Global(49);

static int twice(int X) { return 2 * X; }
static int negate(int X) { return -X; }
#pragma omp end declare target

static void printGrid(int Trips) {
  int Teams = 0, Threads = 0;
#pragma omp target teams distribute parallel for map(from : Teams, Threads)
  for (int I = 0; I < Trips; ++I)
    if (I == 0) {
      Teams = omp_get_num_teams();
      Threads = omp_get_num_threads();
    }
  printf("%d trips: %d x %d\n", Trips, Teams, Threads);
}

int main(int Count, char **) {
  // Constructors run when the image is loaded, before any kernel.
  // CHECK: constructed 7
  Global.Value = 0;
#pragma omp target update from(Global)
  printf("constructed %g\n", Global.Value);

  const double One = Count;
#pragma omp target
  {
    // CHECK-NEXT: print 1 2.50 text 12345678901 x 100%
    printf("print %d %.*f %s %ld %c 100%%\n", Count, 2, 2.5, "text",
           12345678901L, 'x');

    // CHECK-NEXT: indirect -21
    int (*volatile Chosen)(int) = Count ? negate : twice;
    printf("indirect %d\n", Chosen(21));

    // CHECK-NEXT: maths 2.718282 0.841471 3.141593 0.75 2
    int Exponent = 0;
    const double Fraction = frexp(3 * One, &Exponent);
    printf("maths %f %f %f %g %d\n", exp(One), sinf(One), atan2(0.0, -One),
           Fraction, Exponent);

    // Rounding the product would give zero.
    // CHECK-NEXT: fused 0x1p-60
    const double Near = One + 0x1p-30;
    printf("fused %a\n", Near * Near - (One + 0x1p-29));

    // CHECK-NEXT: narrow 0.333984 0.333252
    printf("narrow %f %f\n", static_cast<double>(static_cast<__bf16>(One / 3)),
           static_cast<double>(static_cast<_Float16>(One / 3)));
  }

  // CHECK-NEXT: corner of 2 3 4, 5 6 7
#pragma omp target teams ompx_bare num_teams(2, 3, 4) thread_limit(5, 6, 7)
  if (ompx_block_id(0) + ompx_block_id(1) + ompx_block_id(2) == 6 &&
      ompx_thread_id(0) + ompx_thread_id(1) + ompx_thread_id(2) == 15)
    printf("corner of %d %d %d, %d %d %d\n", ompx_grid_dim(0), ompx_grid_dim(1),
           ompx_grid_dim(2), ompx_block_dim(0), ompx_block_dim(1),
           ompx_block_dim(2));

  // CHECK-NEXT: 100 trips: 4 x 32
  // CHECK-NEXT: 600 trips: 10 x 64
  // CHECK-NEXT: 10000 trips: 16 x [[#DEFAULT]]
  // CAPPED: 10000 trips: 3 x 64
  printGrid(100);
  printGrid(600);
  printGrid(10000);
}
