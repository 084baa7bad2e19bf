// Launches that overlap never lose each other's updates of one variable,
// wherever it lives and however the kernel was compiled.
// FUSED: 8 ONLY

#include "../smoke.h"

enum { launches = 24, n = 600, total = launches * n };

long global;
#pragma omp declare target(global)

static void deferred_tasks(void) {
  long sum = 0;
  int bins[80] = {0};
  for (int launch = 0; launch < launches; ++launch) {
#pragma omp target teams distribute parallel for nowait reduction(+ : sum, bins)
    for (int i = 0; i < n; ++i)
      ++sum, ++bins[i % 3];
  }
#pragma omp taskwait
  CHECK_EQUAL(sum, total);
  CHECK_EQUAL(bins[2], total / 3);
}

static void add(long *sum, int device) {
#pragma omp target teams distribute parallel for device(device)                \
    reduction(+ : sum[0 : 1])
  for (int i = 0; i < n; ++i)
    ++*sum;
}

static void add_in_one_team(long *sum) {
#pragma omp target parallel for reduction(+ : sum[0 : 1])
  for (int i = 0; i < n; ++i)
    ++*sum;
}

static void add_unfused(long *sum) {
#pragma omp target teams reduction(+ : sum[0 : 1]) num_teams(3)
  if (omp_get_team_num() == 0)
    *sum += n;
}

static void add_from_threads(long *sum, int devices) {
#pragma omp parallel for num_threads(6) schedule(static, 1)
  for (int launch = 0; launch < launches; ++launch) {
    if (launch % 6 < 4)
      add(sum, launch % devices);
    else if (launch % 6 == 4)
      add_in_one_team(sum);
    else
      add_unfused(sum);
  }
}

static void host_threads(void) {
  long sum = 0;
  add_from_threads(&sum, omp_get_num_devices());
  CHECK_EQUAL(sum, total);
#pragma omp target data map(sum)
  add_from_threads(&sum, 1);
  CHECK_EQUAL(sum, 2 * total);
}

static void items_without_a_map(void) {
  long sum = 0, *on_device = &sum;
#pragma omp target data map(sum) use_device_ptr(on_device)
#pragma omp parallel for num_threads(6)
  for (int launch = 0; launch < launches; ++launch) {
#pragma omp target is_device_ptr(on_device)
#pragma omp teams distribute parallel for reduction(+ : on_device[0 : 1])
    for (int i = 0; i < n; ++i)
      ++*on_device;
#pragma omp target
#pragma omp teams distribute parallel for reduction(+ : global)
    for (int i = 0; i < n; ++i)
      ++global;
  }
#pragma omp target update from(global)
  CHECK_EQUAL(sum, total);
  CHECK_EQUAL(global, total);
}

static void task_reduction(int threads) {
  long sum = 0;
  int turn = 0;
#pragma omp parallel num_threads(threads)
#pragma omp single
#pragma omp taskgroup task_reduction(+ : sum)
  for (int launch = 0; launch < launches; ++launch) {
#pragma omp target in_reduction(+ : sum) nowait
#pragma omp teams distribute parallel for reduction(+ : sum)
    for (int i = 0; i < n; ++i)
      ++sum;
#pragma omp target in_reduction(+ : sum) nowait depend(in : turn) if (launch % \
                                                                          2)
    sum += n;
#pragma omp task in_reduction(+ : sum) depend(out : turn)
    for (int i = 0; i < n; ++i)
      ++*(volatile long *)&sum;
#pragma omp task shared(sum)
#pragma omp target in_reduction(+ : sum)
    sum += n;
  }
  CHECK_EQUAL(sum, 4 * total);

  sum = 0;
#pragma omp parallel for num_threads(threads) reduction(task, + : sum)
  for (int launch = 0; launch < launches; ++launch) {
#pragma omp target in_reduction(+ : sum) nowait
#pragma omp teams distribute parallel for reduction(+ : sum)
    for (int i = 0; i < n; ++i)
      ++sum;
    sum += n;
  }
  CHECK_EQUAL(sum, 2 * total);
}

static void task_reduction_of_a_section(void) {
  long counts[4] = {0}, *first = counts;
#pragma omp taskgroup task_reduction(+ : first[0 : 4])
  for (int launch = 0; launch < launches; ++launch) {
#pragma omp target in_reduction(+ : first[0 : 4]) nowait
#pragma omp teams distribute parallel for reduction(+ : first[0 : 4])
    for (int i = 0; i < n; ++i)
      ++first[3];
  }
  CHECK_EQUAL(counts[3], total);
}

int main(void) {
  deferred_tasks();
  host_threads();
  items_without_a_map();
  task_reduction_of_a_section();
  task_reduction(1);
  task_reduction(4);
  return finish();
}
