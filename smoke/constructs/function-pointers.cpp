// Calls through pointers: the host's to `indirect` functions, and the device's
// own. Teams of 1,024 threads leave the callees few registers.
// FUSED: 1 ONLY
#include "../smoke.h"

using Function = int (*)(int);

#pragma omp begin declare target indirect
int twice(int x) { return 2 * x; }
static int negated(int x) { return -x; }

/// Wants more than 64 registers.
int greedy(int x) {
  volatile double memory[48];
  double held[48];
  for (int i = 0; i < 48; ++i)
    memory[i] = x + i;
#pragma unroll
  for (int i = 0; i < 48; ++i)
    held[i] = memory[i];
#pragma unroll
  for (int i = 0; i < 48; ++i)
    memory[i] = held[47 - i];
  return static_cast<int>(memory[47]);
}
#pragma omp end declare target

#pragma omp begin declare target
static int squared(int x) { return x * x; }

struct Shape {
  virtual int corners() const { return 0; }
  int sides() const { return 7; }
};
struct Square : Shape {
  int corners() const override { return 4; }
};

[[gnu::noinline]] static int ask(const Shape &shape,
                                 int (Shape::*question)() const) {
  return (shape.*question)();
}
#pragma omp end declare target

struct Step {
  int argument;
  Function function;
};

static void from_the_host(Function single) {
  Step steps[] = {{1, twice}, {10, negated}, {100, greedy}};
  int sum = 0;
#pragma omp target teams distribute parallel for thread_limit(1024)            \
    reduction(+ : sum) firstprivate(single)
  for (int i = 0; i < 300; ++i)
    sum += steps[i % 3].function(steps[i % 3].argument) + single(1);
  CHECK_EQUAL(sum, 100 * (2 - 10 + 100) + 300 * single(1));
}

static void made_on_the_device(Function from_host) {
  int sum = 0;
#pragma omp target teams num_teams(1) thread_limit(1024) map(sum)
  {
    const Function functions[] = {squared, twice, from_host};
#pragma omp parallel for reduction(+ : sum)
    for (int i = 0; i < 600; ++i) {
      const Shape plain;
      const Square square;
      sum += functions[i % 3](5) +
             ask(i % 2 ? plain : static_cast<const Shape &>(square),
                 i < 100 ? &Shape::sides : &Shape::corners);
    }
    ++sum;
  }
  CHECK_EQUAL(sum, 200 * (25 + 10 + from_host(5)) + 100 * 7 + 250 * 4 + 1);
}

int main() {
  const volatile Function chosen = greedy;
  from_the_host(chosen);
  made_on_the_device(chosen);
  return finish();
}
