// Each activation of a recursive function has its own local variables.
// FUSED: 2 ONLY
#include "../smoke.h"

static int walk(int depth, const int *above) {
  int here = *above + 1;
  return depth ? walk(depth - 1, &here) + here - *above - 1 : here;
}

struct Link {
  const struct Link *above;
  int value;
};

static int odd(int depth, const struct Link *above);

/// Both return the sum of a list that has a link in each activation.
static int even(int depth, const struct Link *above) {
  const struct Link link = {above, 1};
  return odd(depth, &link);
}

static int odd(int depth, const struct Link *above) {
  const struct Link link = {above, 10};
  if (depth)
    return even(depth - 1, &link);
  int sum = 0;
  for (const struct Link *each = &link; each; each = each->above)
    sum += each->value;
  return sum;
}

/// Two of these arrays would fill the stack that NVIDIA's driver gives.
static int with_array(int depth, const int *above) {
  int row[200];
  for (int i = 0; i < 200; ++i)
    row[i] = i + depth;
  if (above)
    row[0] += above[199];
  return depth ? with_array(depth - 1, row) + row[0] + row[199] : 0;
}

static int with_region(int depth) {
  int count = 0;
#pragma omp parallel for reduction(+ : count)
  for (int i = 0; i < depth; ++i)
    ++count;
  return depth ? with_region(depth - 1) + count : 0;
}

/// The result is that of the last activation alone.
static int last(int depth, volatile int *counter) {
  const int seen = ++*counter;
  return depth ? last(depth - 1, counter) : seen;
}

static int expected(int depth) {
  const int zero = 0;
  return walk(depth, &zero) + even(depth, NULL) + with_array(depth, NULL);
}

int main(int count, char **arguments) {
  const int depth = count + 2;
  int got[6] = {0}, counter = 0, in_region = 0, fused = 0;
#pragma omp target map(got, counter)
  {
    int zero = 0;
    got[0] = walk(depth, &zero);
    got[1] = even(depth, NULL);
    got[2] = with_array(depth, NULL);
    got[4] = last(depth, &counter);
    got[5] = walk(30 * depth, &zero);
  }
#pragma omp target map(got)
  got[3] = with_region(depth);
  CHECK_EQUAL(got[0], depth + 1);
  CHECK_EQUAL(got[1], 11 * (depth + 1));
  CHECK_EQUAL(got[2], with_array(depth, NULL));
  CHECK_EQUAL(got[3], depth * (depth + 1) / 2);
  CHECK_EQUAL(got[4], depth + 1);
  CHECK_EQUAL(got[5], 30 * depth + 1);

#pragma omp target parallel num_threads(40) reduction(+ : in_region)
  in_region += expected(depth);
  CHECK_EQUAL(in_region, 40 * expected(depth));

#pragma omp target teams distribute parallel for reduction(+ : fused)
  for (int i = 0; i < 200; ++i)
    fused += expected(depth - i % 2);
  CHECK_EQUAL(fused, 100 * (expected(depth) + expected(depth - 1)));
  return finish();
}
