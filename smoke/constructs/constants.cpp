// Constants must not be copied back into read-only memory, whatever names them.
// Those that are not mapped must still have their values on the device.
// FUSED: 1

#include "../smoke.h"

static const float weights[4] = {1, 2, 3, 4};

constexpr int primes[3] = {2, 3, 5};

struct Named {
  const char *name;
  float weight;

  float doubled() const {
    float result = 0;
#pragma omp target map(from : result)
    result = 2 * weight;
    return result;
  }
};
/// Its address needs a relocation.
static constexpr Named named = {"five", 5};

struct Counted {
  int value;
  mutable int reads;
};
static const Counted counted = {6, 0};

/// The two may be the same array.
static void add_one(const float *in, float *out) {
#pragma omp target map(in[ : 4], out[ : 4])
  for (int i = 0; i < 4; ++i)
    out[i] = in[i] + 1;
}

int main() {
  float sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum)
  for (int i = 0; i < 400; ++i)
    sum += weights[i % 4];
  CHECK_EQUAL(sum, 1000);

#pragma omp target data map(weights)
  {
#pragma omp target map(always, tofrom : weights) map(sum) nowait
    sum = weights[3] + counted.value + counted.reads++;
#pragma omp taskwait
  }
  CHECK_EQUAL(sum, 10);
  CHECK_EQUAL(counted.reads, 1);
  CHECK_EQUAL(named.doubled(), 10);

  static constexpr int steps[2] = {1, 2};
  static const float halves[2] = {0.5, 1.5};
  const auto whole = [] {
    float total = 0;
    for (float half : halves)
      total += half;
    return total;
  };
#pragma omp target map(sum)
  {
    sum = whole();
    for (int prime : primes)
      for (float weight : weights)
        for (int step : steps)
          sum += prime * weight * step;
  }
  CHECK_EQUAL(sum, 302);

  static float results[4];
  add_one(weights, results);
  add_one(results, results);
  CHECK_EQUAL(results[3], 6);
  return finish();
}
