// Outside of blocks, a collapsed loop divides once, before it starts, and not
// in each iteration.

// RUN: env XTEAM_DISABLE=blocks \
// RUN:   %cc_sim --offload-arch=gfx90a --offload-device-only -O2 -S -emit-llvm %s -o - \
// RUN:   | FileCheck %s --implicit-check-not='{{= [su](div|rem) }}' \
// RUN:       --implicit-check-not='call i64 @__xteam_reciprocal'

// CHECK-COUNT-2: call i64 @__xteam_reciprocal
// CHECK: call i64 @__xteam_divide
// CHECK: fadd double
double interior(const double *x, long nx, long ny, long nz) {
  double sum = 0;
#pragma omp target teams distribute parallel for collapse(3) reduction(+ : sum)
  for (long k = 1; k < nz; ++k)
    for (long j = 1; j < ny; ++j)
      for (long i = 1; i < nx; ++i)
        sum += x[(k * ny + j) * nx + i];
  return sum;
}
