// A class with a user-written copy constructor and assignment can be a
// reduction item.
// FUSED: 1
#include "../smoke.h"
#include <cstdio>

struct Moments {
  long count;
  double total;
  Moments() : count(0), total(0) {}
  Moments(const Moments &o) : count(o.count), total(o.total) {}
  Moments &operator=(const Moments &o) {
    count = o.count;
    total = o.total;
    return *this;
  }
  void add(long c, double t) { count += c, total += t; }
};
#pragma omp declare reduction(                                                 \
        pool:Moments : omp_out.add(omp_in.count, omp_in.total))

int main() {
  const int n = 11111;
  Moments got, want;
#pragma omp target teams distribute parallel for reduction(pool : got)
  for (int i = 0; i < n; ++i)
    got.add(1, 0.5 * (i % 40));
  for (int i = 0; i < n; ++i)
    want.add(1, 0.5 * (i % 40));
  if (got.count != want.count || got.total != want.total) {
    std::printf("got %ld %g expected %ld %g\n", got.count, got.total,
                want.count, want.total);
    return 1;
  }
  return finish();
}
