// Parallel regions: their sizes, nesting, and what the routines say of them.
// FUSED: 1 ONLY
#include "../smoke.h"

enum { MAX_THREADS = 128 };

/// Counts the routines that give a wrong answer in a region two levels deep.
static int check_nested(int outer_thread, int outer_size) {
  int wrong = 0;
#pragma omp parallel num_threads(4) reduction(+ : wrong)
  {
    wrong += omp_get_level() != 2 || omp_get_num_threads() != 1;
    wrong += omp_get_thread_num() != 0;
    wrong += omp_get_active_level() != (outer_size > 1);
    wrong += omp_in_parallel() != (outer_size > 1);
    wrong += omp_get_ancestor_thread_num(1) != outer_thread;
    wrong += omp_get_team_size(1) != outer_size || omp_get_team_size(0) != 1;
    wrong +=
        omp_get_team_size(3) != -1 || omp_get_ancestor_thread_num(-1) != -1;
#pragma omp barrier
  }
  return wrong + (omp_get_level() != 1 || omp_get_thread_num() != outer_thread);
}

__attribute__((noinline)) static void meet_in_a_call(void) {
#pragma omp barrier
}

/// Each thread reads what its neighbour wrote before a barrier. The threads
/// that branch off use the heap, whose atomics split their wave.
static void pass_around(int *ring, int *wrong, int size) {
  const int me = omp_get_thread_num();
  int errors = omp_get_num_threads() != size;
  for (int round = 0; round < 3; ++round) {
    ring[me] = me * round;
#pragma omp barrier
    errors += ring[(me + 1) % size] != (me + 1) % size * round;
    if (me % 3 == round)
      errors += check_nested(me, size);
    meet_in_a_call();
  }
#pragma omp atomic
  *wrong += errors + 1000;
}

static void sizes(int size) {
  int ring[MAX_THREADS], spmd = 0, generic = 0;
#pragma omp target parallel num_threads(size) thread_limit(MAX_THREADS)        \
    map(spmd) map(alloc : ring)
  pass_around(ring, &spmd, size);
  CHECK_EQUAL(spmd, 1000 * size);

  const int limit = MAX_THREADS;
#pragma omp target teams num_teams(1) thread_limit(limit + size - size)        \
    map(generic)
  {
    int local_ring[MAX_THREADS];
    generic += omp_get_level() != 0 || omp_in_parallel();
    omp_set_num_threads(size);
    generic += omp_get_max_threads() != size;
#pragma omp parallel
    pass_around(local_ring, &generic, size);
#pragma omp parallel if (size < 0)
    pass_around(local_ring, &generic, 1);
  }
  CHECK_EQUAL(generic, 1000 * (size + 1));
}

static void one_thread_constructs(void) {
  int single = 0, heard = 0, masked = -1, master = -1, sections[3] = {0};
#pragma omp target parallel num_threads(40)                                    \
    map(single, heard, masked, master, sections)
  {
#pragma omp single
    ++single;
    int told[2] = {0, 0};
#pragma omp single copyprivate(told)
    told[1] = 5;
#pragma omp atomic
    heard += told[1];
#pragma omp masked filter(33)
    masked = omp_get_thread_num();
#pragma omp master
    master = omp_get_thread_num();
#pragma omp sections
    {
      ++sections[0];
#pragma omp section
      ++sections[1];
#pragma omp section
      {
        // Cancellation is off, so this has no effect.
#pragma omp cancel sections
        ++sections[2];
      }
    }
#pragma omp flush
  }
  CHECK(single == 1 && heard == 200 && masked == 33 && master == 0);
  CHECK(sections[0] == 1 && sections[1] == 1 && sections[2] == 1);
}

/// The threads of a team share what is private to the team.
static void team_variables(void) {
  int flag = 5, seen = 0, most = 0;
  // NOT FUSED
#pragma omp target teams num_teams(2) firstprivate(flag) reduction(+ : seen)   \
    reduction(max : most)
#pragma omp parallel num_threads(40)
  {
    if (omp_get_thread_num() == 37)
      flag = 9;
#pragma omp critical
    most = most < 0 ? 1 : most + 1;
#pragma omp barrier
#pragma omp master
    seen += flag;
  }
  CHECK(seen == 18 && most == 40);

  // This one is too large for shared memory.
  int table[5000], total = 0;
#pragma omp target teams num_teams(1) private(table) map(total)
#pragma omp parallel num_threads(40)
  {
#pragma omp for
    for (int i = 0; i < 5000; ++i)
      table[i] = i;
#pragma omp master
    total = table[1] + table[4999];
  }
  CHECK_EQUAL(total, 5000);
}

#define EIGHT(X, n)                                                            \
  X(n##0) X(n##1) X(n##2) X(n##3) X(n##4) X(n##5) X(n##6) X(n##7)
#define SEVENTY_TWO(X)                                                         \
  EIGHT(X, 1)                                                                  \
  EIGHT(X, 2)                                                                  \
  EIGHT(X, 3)                                                                  \
  EIGHT(X, 4) EIGHT(X, 5) EIGHT(X, 6) EIGHT(X, 7) EIGHT(X, 8) EIGHT(X, 9)
#define DECLARE(n) int v##n = n + seed;
#define ADD(n) +v##n

static void many_captures(int seed) {
  SEVENTY_TWO(DECLARE)
  int spmd = 0, generic = 0;
#pragma omp target parallel num_threads(2) reduction(+ : spmd)
  spmd += 0 SEVENTY_TWO(ADD);
#pragma omp target map(generic)
  {
    omp_set_num_threads(2);
#pragma omp parallel reduction(+ : generic)
    generic += 0 SEVENTY_TWO(ADD);
  }
  CHECK_EQUAL(spmd, 2 * (0 SEVENTY_TWO(ADD)));
  CHECK_EQUAL(generic, spmd);
}

int main(void) {
  const int tried[] = {1, 2, 31, 32, 33, 64, 100, MAX_THREADS};
  for (int i = 0; i < 8; ++i)
    sizes(tried[i]);
  one_thread_constructs();
  team_variables();
  many_captures(3);
  return finish();
}
