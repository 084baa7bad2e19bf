// Each task has its own settings, which start as those of its creator.
// FUSED: 1 ONLY
#include "../smoke.h"

/// Whether the caller's settings are not those that `set(number)` makes.
static int differ(int number) {
  omp_sched_t kind;
  int chunk;
  omp_get_schedule(&kind, &chunk);
  return omp_get_max_threads() != number || chunk != number ||
         kind != (number % 2 ? omp_sched_dynamic : omp_sched_guided);
}

static void set(int number) {
  omp_set_num_threads(number);
  omp_set_schedule(number % 2 ? omp_sched_dynamic : omp_sched_guided, number);
}

/// Every thread of a region calls.
static int try_inner_tasks(void) {
  const int me = omp_get_thread_num() + 1;
  int wrong = 0;
  set(me);
#pragma omp barrier
#pragma omp parallel num_threads(1)
  {
    wrong += differ(me);
    set(200);
    wrong += differ(200);
  }
#pragma omp task shared(wrong) if (me % 2)
  {
    wrong += differ(me);
    set(300);
  }
#pragma omp taskwait
  return wrong + differ(me);
}

static void of_each_thread(void) {
  int spmd = 0, generic = 0;
#pragma omp target parallel num_threads(70) reduction(+ : spmd)
  spmd += try_inner_tasks();
  CHECK_EQUAL(spmd, 0);

#pragma omp target map(generic)
  {
    set(5);
    for (int repeat = 0; repeat < 2; ++repeat) {
#pragma omp parallel reduction(+ : generic)
      {
        generic += differ(5) + (omp_get_num_threads() != 5);
        generic += try_inner_tasks();
      }
    }
#pragma omp task shared(generic)
    {
      set(3);
#pragma omp parallel reduction(+ : generic)
      generic += differ(3) + (omp_get_num_threads() != 3);
    }
#pragma omp taskwait
    generic += differ(5);
  }
  CHECK_EQUAL(generic, 0);
}

static void in_a_fused_loop(void) {
  int wrong = 0;
#pragma omp target teams distribute parallel for reduction(+ : wrong)
  for (int i = 1; i < 500; ++i) {
    set(i);
    wrong += differ(i);
  }
  CHECK_EQUAL(wrong, 0);
}

static void schedule_set_in_the_region(void) {
  int wrong = 0;
#pragma omp target parallel num_threads(4) reduction(+ : wrong)
  {
    omp_set_schedule(omp_sched_static, 3);
#pragma omp for schedule(runtime)
    for (int i = 0; i < 40; ++i)
      wrong += omp_get_thread_num() != i / 3 % 4;
  }
  CHECK_EQUAL(wrong, 0);
}

static void without_active_levels(void) {
  int threads = 0;
#pragma omp target map(threads)
  {
    omp_set_max_active_levels(0);
#pragma omp parallel num_threads(4) reduction(+ : threads)
    threads += 1 + omp_get_max_active_levels();
    omp_set_max_active_levels(1);
#pragma omp parallel num_threads(4) reduction(+ : threads)
    threads += 10;
  }
  CHECK_EQUAL(threads, 41);
}

#define TWICE(text) text text
#define NEST_OF_8 TWICE(TWICE(TWICE(OMP(parallel))))

static void deep_nest(void) {
  int wrong = 0;
#pragma omp target parallel num_threads(3) reduction(+ : wrong)
  {
    const int me = omp_get_thread_num();
    NEST_OF_8 NEST_OF_8 {
#pragma omp parallel
      wrong += omp_get_level() != 18 || omp_get_team_size(18) != 1;
      wrong += omp_get_level() != 17 || omp_get_ancestor_thread_num(1) != me;
    }
    wrong += omp_get_level() != 1;
  }
  CHECK_EQUAL(wrong, 0);
}

int main(void) {
  of_each_thread();
  in_a_fused_loop();
  schedule_set_in_the_region();
  without_active_levels();
  deep_nest();
  return finish();
}
