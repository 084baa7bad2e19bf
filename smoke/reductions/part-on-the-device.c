// Where only a part of a variable is on the device, an implicit map of the
// variable means that part. The host's bytes must not stand in for it.
// FUSED: 4

#include "../smoke.h"

enum { n = 100 };

static void member_is_read(void) {
  struct {
    int before, middle, after;
  } s = {1, 2, 3};
  long sum = 0;
#pragma omp target data map(to : s.middle)
  {
    s.middle = -1;
#pragma omp target teams distribute parallel for reduction(+ : sum)
    for (int i = 0; i < n; ++i)
      sum += s.middle;
  }
  CHECK_EQUAL(sum, 2 * n);
}

/// The members that are not mapped are not read, not even ahead of time.
static void member_is_chosen(int which) {
  struct {
    int before, middle, after;
  } s = {1, 2, 3};
  long sum = 0;
#pragma omp target data map(to : s.middle)
  {
    s.middle = -1;
#pragma omp target teams distribute parallel for reduction(+ : sum)
    for (int i = 0; i < n; ++i)
      sum += which == 0 ? s.before : which == 1 ? s.middle : s.after;
  }
  CHECK_EQUAL(sum, 2 * n);
}

static void section_is_reduced(void) {
  long few[6] = {0}, many[400] = {0};
#pragma omp target data map(few[2 : 2], many[100 : 200])
  {
#pragma omp target
#pragma omp teams distribute parallel for reduction(+ : few[2 : 2])
    for (int i = 0; i < n; ++i)
      few[2 + i % 2] += 1;
#pragma omp target
#pragma omp teams distribute parallel for reduction(+ : many[100 : 200])
    for (int i = 0; i < n; ++i)
      many[100 + i] += i;
    CHECK_EQUAL(few[3], 0);
  }
  CHECK_EQUAL(few[3], n / 2);
  CHECK_EQUAL(many[150], 50);
}

int main(void) {
  member_is_read();
  member_is_chosen(1);
  section_is_reduced();
  return finish();
}
