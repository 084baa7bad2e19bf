// A section that is reached through a pointer, whose elements are passed by
// reference, so that clang moves variables off the stack.
// FUSED: 4
#include "../smoke.h"

static void add_to(double &sum, double term) { sum += term; }

int main() {
  double data[12] = {}, *p = data;
#pragma omp target teams distribute reduction(+ : p[5 : 7])
  for (int i = 0; i < 70; ++i)
    add_to(p[5 + i % 7], 1);

#pragma omp target teams distribute reduction(+ : p[5 : 7])
  for (int row = 0; row < 5; ++row)
#pragma omp parallel for reduction(+ : p[5 : 7])
    for (int i = 0; i < 70; ++i)
      add_to(p[5 + i % 7], 2);

#pragma omp target teams distribute parallel for reduction(+ : p[5 : 7])
  for (int i = 0; i < 70; ++i)
    add_to(p[5 + i % 7], 100);

#pragma omp target teams distribute reduction(+ : p[2])
  for (int i = 0; i < 70; ++i)
    add_to(p[2], 1);

  for (int i = 0; i < 12; ++i)
    CHECK_EQUAL(data[i], i >= 5 ? 1110 : i == 2 ? 70 : 0);
  return finish();
}
