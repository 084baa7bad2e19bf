// Tasks, task loops and their reductions.
// FUSED: 0 ONLY
#include "../smoke.h"

/// Counts its live copies.
struct Counted {
  int *alive;
  explicit Counted(int *alive) : alive(alive) { ++*alive; }
  Counted(const Counted &other) : Counted(other.alive) {}
  ~Counted() { --*alive; }
};

static void single_tasks() {
  int chain = 1, parts = 0, alive = 0, final = 0, undeferred = 0;
#pragma omp target map(chain, parts, alive, final, undeferred)
  {
#pragma omp task depend(out : chain) shared(chain)
    chain += 2;
#pragma omp task depend(inout : chain) shared(chain)
    chain *= 5;
#pragma omp task untied shared(parts)
    {
      ++parts;
#pragma omp taskyield
      ++parts;
    }
    const Counted counted(&alive);
#pragma omp task firstprivate(counted) if (chain < 0) shared(undeferred)
    undeferred = *counted.alive;
#pragma omp task final(true) shared(final)
#pragma omp task shared(final)
    final = omp_in_final() && omp_in_explicit_task();
#pragma omp taskwait
    final += 2 * omp_in_final();
  }
  CHECK(chain == 15 && parts == 2 && alive == 0 && undeferred == 2);
  CHECK_EQUAL(final, 1);
}

static void task_loops(int n) {
  int sum = 0, last = 0, tasks = 0, by_threads = 0;
#pragma omp target parallel num_threads(8) map(sum, last, tasks, by_threads)
  {
#pragma omp single
    {
      bool is_new = true;
#pragma omp taskloop num_tasks(7) reduction(+ : sum) lastprivate(last)         \
    firstprivate(is_new)
      for (int i = 0; i < n; ++i) {
        sum += i;
        last = i;
#pragma omp atomic
        tasks += is_new;
        is_new = false;
      }
#pragma omp taskgroup task_reduction(+ : sum)
      for (int i = 0; i < 3; ++i) {
#pragma omp task in_reduction(+ : sum)
        sum += 1000;
      }
    }
#pragma omp for reduction(task, + : by_threads)
    for (int i = 0; i < n; ++i) {
#pragma omp task in_reduction(+ : by_threads)
      by_threads += i;
    }
  }
  CHECK_EQUAL(sum, n * (n - 1) / 2 + 3000);
  CHECK_EQUAL(by_threads, n * (n - 1) / 2);
  CHECK_EQUAL(last, n ? n - 1 : 0);
  CHECK_EQUAL(tasks, n < 7 ? n : 7);
}

int main() {
  single_tasks();
  task_loops(0);
  task_loops(3);
  task_loops(100);
  return finish();
}
