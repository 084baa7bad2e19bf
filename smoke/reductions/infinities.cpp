// The maximum of values that are all -inf is -inf, and likewise the minimum.
// FUSED: 2 ONLY

#include "../smoke.h"

constexpr int n = 300;
constexpr float infinity = __builtin_inff();

static void on_teams(bool on_device) {
  double top = -infinity, tops[2] = {-infinity, -infinity};
  float bottom = infinity, bins[100];
  _Float16 half = -infinity;
  for (float &bin : bins)
    bin = infinity;
  const float high = infinity + on_device;
#pragma omp target teams distribute parallel for if (target : on_device)       \
    reduction(max : top, tops, half) reduction(min : bottom)
  for (int i = 0; i < n; ++i) {
    top = -high > top ? -high : top;
    tops[1] = i > tops[1] ? i : tops[1];
    bottom = __builtin_fminf(bottom, high);
  }
  CHECK(top == -infinity && half == -infinity && bottom == infinity);
  CHECK(tops[0] == -infinity && tops[1] == n - 1);

#pragma omp target teams distribute parallel for if (target : on_device)       \
    reduction(min : bins[1 : 99])
  for (int i = 0; i < n; ++i) {
    const float value = i == 7 ? __FLT_MAX__ : i == 8 ? -high : high;
    bins[1 + i % 50] = __builtin_fminf(bins[1 + i % 50], value);
  }
  CHECK(bins[1] == infinity && bins[99] == infinity);
  CHECK(bins[8] == __FLT_MAX__ && bins[9] == -infinity);
}

template <class Real> static bool other_constructs() {
  Real a = -infinity, b = infinity, c = -infinity, d = infinity;
#pragma omp parallel num_threads(2) reduction(max : a)
  a += 1;
#pragma omp simd reduction(min : b)
  for (int i = 0; i < 4; ++i)
    b = b < infinity ? b : infinity;
#pragma omp parallel num_threads(2)
#pragma omp single
  {
#pragma omp taskgroup task_reduction(max : c)
#pragma omp task in_reduction(max : c)
    c += 1;
#pragma omp taskloop reduction(min : d)
    for (int i = 0; i < 4; ++i)
      d += 1;
  }
  return a == -infinity && b == infinity && c == -infinity && d == infinity;
}

int main() {
  on_teams(true);
  on_teams(false);
  CHECK(other_constructs<long double>());
  bool right = false;
#pragma omp target map(from : right)
  right = other_constructs<float>();
  CHECK(right);
  return finish();
}
