// std::complex<float> and std::complex<double> are summed through a declared
// reduction.
// FUSED: 2
#include "../smoke.h"
#include <complex>
#include <cstdio>
using cf = std::complex<float>;
using cd = std::complex<double>;
#pragma omp declare reduction(+ : cf, cd : omp_out += omp_in)                  \
    initializer(omp_priv = {})

template <class C> bool check() {
  const int n = 15000;
  C got(2, -3), want = got;
#pragma omp target teams distribute parallel for reduction(+ : got)
  for (int i = 0; i < n; ++i)
    got += C(i % 11, -(i % 6));
  for (int i = 0; i < n; ++i)
    want += C(i % 11, -(i % 6));
  if (got != want)
    std::printf("got (%g,%g) expected (%g,%g)\n", double(got.real()),
                double(got.imag()), double(want.real()), double(want.imag()));
  return got == want;
}

int main() {
  if (!check<cf>() || !check<cd>())
    return 1;
  return finish();
}
