// Local arrays so large that the heap cannot hold those of all running teams.
// FUSED: 0
#include "../smoke.h"

/// The programs touch only this many elements, which are spread over an array.
enum { TOUCHED = 100, MEBIBYTE = (1 << 20) / sizeof(long) };

static void fill(long *array, int length, int first) {
#pragma omp parallel for
  for (int i = 0; i < TOUCHED; ++i)
    array[length - 1 - i * (length / TOUCHED)] = first + i;
}

/// The number of elements that are not as `fill` left them.
static int spoiled(const long *array, int length, int first) {
  int count = 0;
  for (int i = 0; i < TOUCHED; ++i)
    count += array[length - 1 - i * (length / TOUCHED)] != first + i;
  return count;
}

/// Teams that hold one array wait for the other, and for earlier teams.
static void two_for_each_team(int teams) {
  enum { LENGTH = 5 * MEBIBYTE };
  int right = 0;
  // MAYBE FUSED
#pragma omp target teams distribute num_teams(teams) thread_limit(32)          \
    reduction(+ : right)
  for (int row = 0; row < teams; ++row) {
    long one[LENGTH], other[LENGTH];
    fill(one, LENGTH, row);
    fill(other, LENGTH, -row);
    right += !spoiled(one, LENGTH, row) && !spoiled(other, LENGTH, -row);
  }
  CHECK_EQUAL(right, teams);
}

static void of_run_time_length(int teams, int length) {
  int right = 0;
  // MAYBE FUSED
#pragma omp target teams distribute reduction(+ : right)
  for (int row = 0; row < teams; ++row) {
#ifdef __NVPTX__ // Clang refuses such arrays there.
    long scratch[20 * MEBIBYTE];
#else
    long scratch[length];
#endif
#pragma omp parallel for
    for (int i = 0; i < TOUCHED; ++i)
      scratch[length - 1 - i * (length / TOUCHED)] = row + i;
    right += !spoiled(scratch, length, row);
  }
  CHECK_EQUAL(right, teams);
}

static int use_own_array(int first) {
  enum { LENGTH = MEBIBYTE / 2 };
  long own[LENGTH];
  fill(own, LENGTH, first);
  return !spoiled(own, LENGTH, first);
}

static void for_each_thread(int count) {
  int right = 0;
  // MAYBE FUSED
#pragma omp target teams distribute parallel for thread_limit(64)              \
    reduction(+ : right)
  for (int i = 0; i < count; ++i)
    right += use_own_array(i);
  CHECK_EQUAL(right, count);
}

/// Clang leaves this one on the stack.
static void without_a_region(int teams) {
  int right = 0;
  // MAYBE FUSED
#pragma omp target teams distribute thread_limit(32) reduction(+ : right)
  for (int row = 0; row < teams; ++row) {
    long scratch[MEBIBYTE];
    for (int i = 0; i < TOUCHED; ++i)
      scratch[MEBIBYTE - 1 - i * 1000] = i;
    right += scratch[MEBIBYTE - 1 - row % TOUCHED * 1000] == row % TOUCHED;
  }
  CHECK_EQUAL(right, teams);
}

int main(void) {
  const int teams = at_full_speed() ? 3000 : 20;
  two_for_each_team(teams);
  of_run_time_length(teams, 20 * MEBIBYTE);
  for_each_thread(10 * teams);
  without_a_region(teams);
  return finish();
}
