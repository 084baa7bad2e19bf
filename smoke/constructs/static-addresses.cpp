// In a target region, a reference to a static variable means its mapped copy,
// though the address is a constant to the language.
// FUSED: 6

#include "../smoke.h"

constexpr int n = 50;
int global[n];
static struct {
  int other, values[n];
} holder;

struct Class {
  static inline int shared[3];
  int own[n];

  long sum() {
    long sum = 0;
#pragma omp target parallel for reduction(+ : sum)
    for (int x : own)
      sum += x;
    return sum;
  }
};

#define CHECK_SUM(want, directive, ...)                                        \
  do {                                                                         \
    long sum = 0;                                                              \
    OMP(directive map(sum))                                                    \
    __VA_ARGS__                                                                \
    CHECK_EQUAL(sum, want);                                                    \
  } while (0)

static void range_for() {
  static int local[n];
  Class object;
  for (int i = 0; i < n; ++i)
    local[i] = 3, object.own[i] = 5;
  long sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum) map(local)
  for (int x : local)
    sum += x;
  CHECK_EQUAL(sum, 3 * n);

  sum = 0;
#pragma omp target teams distribute parallel for collapse(2) reduction(+ : sum)
  for (int x : holder.values)
    for (int y : Class::shared)
      sum += x * y;
  CHECK_EQUAL(sum, 2 * 12 * n);

#pragma omp target teams
#pragma omp distribute
  for (int &x : local)
    ++x;
  CHECK_EQUAL(local[n - 1], 4);

  CHECK_SUM(n, target simd reduction(+ : sum), for (int x : global) sum += x;);
  CHECK_SUM(n, target, for (int x : global) sum += x;);
  CHECK_EQUAL(object.sum(), 5 * n);
}

static void references() {
  long sum = 0;
#pragma omp target map(sum)
  {
    auto &values = holder.values;
    const int &last = values[n - 1];
    const int *const rows[] = {global, values, &last, Class::shared};
#pragma omp parallel num_threads(4)
#pragma omp for reduction(+ : sum)
    for (int i = 0; i < 4; ++i)
      sum += *rows[i] + values[i] + last;
  }
  CHECK_EQUAL(sum, 9 + 4 * 4);

  auto &outer = global;
  CHECK_SUM(n, target map(to : outer), for (int x : outer) sum += x;);
}

static void reduced_section() {
#pragma omp target teams distribute parallel for reduction(+ : global[1 : 2])
  for (int i = 0; i < n; ++i)
    ++global[2];
  CHECK_EQUAL(global[2], 1 + n);
}

int main() {
  for (int i = 0; i < n; ++i)
    global[i] = 1, holder.values[i] = 2;
  for (int &x : Class::shared)
    x = 4;
  range_for();
  references();
  reduced_section();
  return finish();
}
