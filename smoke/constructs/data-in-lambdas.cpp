// The body of a `target data` construct sees what its lambda has captured.
// FUSED: 3
#include "../smoke.h"

constexpr int n = 9;

struct Holder {
  int member = 5;

  int twice() {
    int seen = 0, values[n] = {};
    [&] {
#pragma omp target data map(values)
      seen = 2 * member;
    }();
    return seen;
  }
};

int main() {
  int factor = 2, count = n, seen = 0, values[n] = {}, *pointer = values;
  long sum = 0;
  [&] {
#pragma omp target data map(pointer[0 : count])
    {
      seen = factor;
#pragma omp target teams distribute parallel for reduction(+ : sum)
      for (int i = 0; i < n; ++i)
        sum += pointer[i] = factor;
    }
  }();
  CHECK_EQUAL(seen, 2);
  CHECK_EQUAL(sum, 2 * n);
  CHECK_EQUAL(values[n - 1], 2);

  [=, &seen, step = factor + 1]() mutable {
    for (int round = 0; round < 2; ++round) {
#pragma omp target data map(pointer[0 : count])
#pragma omp target data use_device_ptr(pointer)
      {
        seen += step;
#pragma omp target teams distribute parallel for is_device_ptr(pointer)
        for (int i = 0; i < count; ++i)
          pointer[i] += step * factor;
      }
    }
  }();
  CHECK_EQUAL(seen, 8);
  CHECK_EQUAL(values[0], 14);

  const auto total = [&] {
    long all = 0;
#pragma omp target teams distribute parallel for reduction(+ : all)
    for (int i = 0; i < n; ++i)
      all += values[i];
    return all;
  };
  [&](auto offset) {
#pragma omp target data map(to : values)
    sum = total() + factor + offset;
  }(100);
  CHECK_EQUAL(sum, 14 * n + 102);
  CHECK_EQUAL(Holder().twice(), 10);
  return finish();
}
