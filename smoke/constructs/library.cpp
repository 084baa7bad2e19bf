// The rest of what device code calls: maths, virtual functions, device queries
// and <ompx.h>.
// FUSED: 2
#include "../smoke.h"
#include <assert.h>
#include <math.h>
#include <ompx.h>

static double formula(double x) {
  return sin(x) + exp(-x) * pow(x, 1.5) + sqrtf(float(x)) + atan2(x, 2.0);
}

static void maths() {
  double sum = 0, want = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum)
  for (int i = 0; i < 500; ++i) {
    assert(i >= 0);
    sum += formula(i * 0.01);
  }
  for (int i = 0; i < 500; ++i)
    want += formula(i * 0.01);
  CHECK_THAT(fabs(sum - want) < 1e-6 * want, "%.17g, not %.17g", sum, want);
}

struct Shape {
  virtual int corners() const = 0;
};
template <int count> struct Polygon : Shape {
  int corners() const override { return count; }
};

static void virtual_calls() {
  int sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum)
  for (int i = 0; i < 100; ++i) {
    const Polygon<3> triangle;
    const Polygon<4> square;
    const Shape *shapes[] = {&triangle, &square};
    sum += shapes[i % 2]->corners();
  }
  CHECK_EQUAL(sum, 350);
}

static void device_queries() {
  const int device = omp_get_num_devices() - 1;
  int number = -1, limit = 0;
  double elapsed = -1, tick = 0;
#pragma omp target teams num_teams(1) thread_limit(50) device(device)          \
    map(number, limit, elapsed, tick)
  {
    const double start = omp_get_wtime();
    number = omp_get_device_num();
    limit = omp_get_thread_limit();
    tick = omp_get_wtick();
    while (omp_get_wtime() == start)
      ;
    elapsed = omp_get_wtime() - start;
  }
  CHECK_EQUAL(number, device);
  CHECK(limit >= 1 && limit <= 50);
  CHECK(tick > 0 && tick < 1e-3 && elapsed > 0 && elapsed < 60);
}

static void bare_kernel() {
  constexpr int teams = 3, threads = 64;
  int places[teams * threads], shuffled[teams * threads], votes = 0;
#pragma omp target teams ompx_bare num_teams(teams) thread_limit(threads)      \
    map(from : places, shuffled, votes)
  {
    const int k =
        ompx::block_id_x() * ompx::block_dim_x() + ompx::thread_id_x();
    places[k] = ompx::grid_dim_x() + k;
    ompx::sync_block();
    shuffled[k] =
        int(ompx::shfl_down_sync(~0UL, double(places[k ^ 63]), 3, 16));
    const uint64_t ballot = ompx::ballot_sync(~0UL, k % 4 == 0);
    if (k == 0)
      votes = ballot & 0xFFFF;
  }
  for (int k = 0; k < teams * threads; ++k)
    CHECK_EQUAL(shuffled[k], teams + ((k % 16 < 13 ? k + 3 : k) ^ 63));
  CHECK_EQUAL(votes, 0x1111);
}

int main() {
  maths();
  virtual_calls();
  device_queries();
  bare_kernel();
  return finish();
}
