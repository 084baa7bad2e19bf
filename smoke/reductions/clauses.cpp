// Reductions beside the other clauses of a loop construct.
// FUSED: 13
#include "../serial.hpp"

#define CHECK_WITH(...)                                                          \
  SAME_AS_SERIAL((sum, last),                                                  \
                 (target teams distribute parallel for reduction(+ : sum)      \
                      lastprivate(last) map(last) __VA_ARGS__),                \
                 for (int i = 0; i < n; ++i) {                                 \
                   last = i * 3;                                               \
                   sum += last ^ 5;                                            \
                 })

static void schedules(int n, int chunk) {
  long sum = 1;
  int last = -1;
  CHECK_WITH();
  CHECK_WITH(schedule(static));
  CHECK_WITH(schedule(static, chunk) num_teams(3));
  CHECK_WITH(schedule(dynamic, chunk) dist_schedule(static) num_teams(4));
  CHECK_WITH(schedule(guided) dist_schedule(static, 500));
  CHECK_WITH(schedule(runtime) dist_schedule(static, chunk) num_teams(2));
  CHECK_WITH(schedule(auto) if (parallel : chunk > 1));
}

static void loop_forms(int n) {
  long sum = 0;
  int offset = 11, scratch = 0;
  SAME_AS_SERIAL((sum),
                 (target parallel for reduction(+ : sum) uses_allocators(omp_default_mem_alloc)
                  allocate(omp_default_mem_alloc : sum)),
                 for (int i = 0; i < n; ++i) sum += i);
  SAME_AS_SERIAL(
      (sum),
      (target teams distribute parallel for collapse(3) reduction(+ : sum)
       firstprivate(offset) private(scratch)),
      for (int i = n; i > 0; i -= 7)
        for (unsigned j = 2; j < 9; j += 3)
          for (long k = -2; k <= 2; ++k) {
    scratch = i * j;
    sum += scratch + k * k + offset;
          });
  SAME_AS_SERIAL(
      (sum), (target teams distribute parallel for collapse(2) reduction(+ : sum)),
      for (int i = 0; i < n % 50; ++i)
        for (int j = i; j < 60; ++j) sum += i * j);
  SAME_AS_SERIAL(
      (sum), (target teams distribute parallel for reduction(+ : sum)),
      for (unsigned long i = -1UL; i > -1UL - n; --i) sum += i % 1000);
  SAME_AS_SERIAL(
      (sum), (target teams distribute parallel for reduction(+ : sum)),
      for (int i = __INT_MAX__ - n; i < __INT_MAX__; ++i) sum += i);
  SAME_AS_SERIAL(
      (sum),
      (target teams distribute parallel for if (target : n > 1) reduction(+ : sum)),
      for (short i = 0; i != n; ++i) sum += i);
}

int main() {
  schedules(1, 1);
  schedules(130, 1);
  schedules(1777, 13);
  schedules(300, __INT_MAX__);
  loop_forms(0);
  loop_forms(1);
  loop_forms(1234);
  return finish();
}
