// Structs that wrap an array reduce correctly at odd (3, 14 bytes) and large
// (520 bytes) sizes.
// FUSED: 3
#include "../smoke.h"
#include <cstdio>

template <class T, int Len> struct Pack {
  T v[Len] = {};
  Pack &operator+=(const Pack &o) {
    for (int k = 0; k < Len; ++k)
      v[k] += o.v[k];
    return *this;
  }
};

template <class T, int Len> bool check() {
  using P = Pack<T, Len>;
#pragma omp declare reduction(packsum:P : omp_out += omp_in)
  const int n = 5003;
  P got, want;
#pragma omp target teams distribute parallel for num_teams(9)                  \
    reduction(packsum : got)
  for (int i = 0; i < n; ++i)
    got.v[i % Len] += T(i % 19);
  for (int i = 0; i < n; ++i)
    want.v[i % Len] += T(i % 19);
  for (int k = 0; k < Len; ++k)
    if (got.v[k] != want.v[k]) {
      std::printf("%zu bytes, element %d: got %g expected %g\n", sizeof(P), k,
                  double(got.v[k]), double(want.v[k]));
      return false;
    }
  return true;
}

int main() {
  if (!check<unsigned char, 3>() || !check<unsigned short, 7>() ||
      !check<double, 65>())
    return 1;
  return finish();
}
