// A firstprivate item takes its value when the target task is made. Each task
// here waits for one that ends only after the items have changed.
// FUSED: 1

#include "../smoke.h"

#pragma clang diagnostic ignored "-Wvla-cxx-extension"

struct Counter {
  long value;
  explicit Counter(long value) : value(value) {}
  Counter(const Counter &other) : value(other.value) {}
};

static void fixed_sizes(bool on_device) {
  struct {
    long k, pad;
  } record = {1, 0};
  short array[3] = {0, 0, 2};
  const void *pointers[8] = {};
  Counter object(4);
  _Complex double complex = 8;
  long captured = 16, referred[1] = {32}, sum = 0, more = 0;
  auto lambda = [captured, &referred]() mutable {
    return captured++ + referred[0];
  };
  int changed = 0;
#pragma omp parallel num_threads(2)
#pragma omp single
  {
#pragma omp task depend(out : sum, more) shared(changed)
    while (!__atomic_load_n(&changed, __ATOMIC_ACQUIRE))
      ;
#pragma omp target teams distribute parallel for reduction(+ : sum) nowait     \
firstprivate(record, array, object) depend(inout : sum) if (on_device)
    for (int i = 0; i < 100; ++i)
      sum += record.k + array[2] + object.value + (long)__real__ complex;
#pragma omp target map(more) map(to : referred) firstprivate(pointers)         \
    nowait depend(inout : more) if (on_device)
    more = lambda() + !!pointers[0];
    record.k = array[2] = object.value = -1;
    complex = -1;
    pointers[0] = pointers;
    lambda();
    __atomic_store_n(&changed, 1, __ATOMIC_RELEASE);
  }
  CHECK_EQUAL(sum, 1500);
  CHECK_EQUAL(more, 48);
}

/// This task does not wait to be started, so it need not outlast a change.
static void run_time_length(int length) {
  long array[length], result = 0;
  for (int i = 0; i < length; ++i)
    array[i] = i;
#pragma omp parallel num_threads(2)
#pragma omp single
  {
#pragma omp task depend(out : result) shared(result)
    result = 1000;
#pragma omp target map(result) firstprivate(array) nowait depend(inout : result)
    result += array[length - 1]++;
    array[length - 1] = -1;
  }
  CHECK_EQUAL(result, 1000 + length - 1);
}

int main() {
  fixed_sizes(true);
  fixed_sizes(false);
  run_time_length(30);
  return finish();
}
