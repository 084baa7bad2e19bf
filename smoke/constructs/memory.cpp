// Local variables that other threads reach, and the allocators.
// FUSED: 1 ONLY
#include "../smoke.h"
#include <stdint.h>
#include <stdlib.h>

/// Each thread reads its neighbour's local variable.
static void shared_locals() {
  constexpr int threads = 48;
  int *addresses[threads], wrong = 0;
#pragma omp target parallel num_threads(threads) map(alloc : addresses)        \
    reduction(+ : wrong)
  [&] {
    const int me = omp_get_thread_num(), next = (me + 1) % threads;
    int local = 3 * me;
    addresses[me] = &local;
#pragma omp barrier
    wrong += *addresses[next] != 3 * next;
#pragma omp barrier
  }();
  CHECK_EQUAL(wrong, 0);
}

/// Too large for shared memory, so each team's array is on the device heap.
static void large_team_array(int n) {
  long sum = 0;
#pragma omp target teams num_teams(3) reduction(+ : sum)
  {
    int values[50000];
#pragma omp parallel for
    for (int i = 0; i < n; ++i)
      values[i] = i;
    sum += values[n - 1] + values[n / 2];
  }
  CHECK_EQUAL(sum, 3L * (n - 1 + n / 2));
}

static void allocators() {
  int wrong = 0;
#pragma omp target teams distribute parallel for num_teams(2)                  \
    reduction(+ : wrong)
  for (int i = 0; i < 200; ++i) {
    const size_t count = 1 + i * i % 700;
    auto *zeros =
        static_cast<int *>(omp_aligned_calloc(512, count, sizeof(int)));
    wrong += reinterpret_cast<uintptr_t>(zeros) % 512 != 0 || zeros[count - 1];
    zeros[count - 1] = i;
    auto *grown =
        static_cast<int *>(omp_realloc(zeros, 2 * count * sizeof(int)));
    auto *from_c = static_cast<int *>(malloc(sizeof(int)));
    int *from_cpp = new int[2]{i, i};
    int declared = i;
#pragma omp allocate(declared) allocator(omp_large_cap_mem_alloc)
    *from_c = declared;
    wrong += grown[count - 1] != i || *from_c != i || from_cpp[1] != i;
    delete[] from_cpp;
    free(from_c);
    omp_free(grown);

    omp_alloctrait_t traits[] = {{omp_atk_alignment, 128},
                                 {omp_atk_pinned, omp_atv_true}};
    const omp_allocator_handle_t made =
        omp_init_allocator(omp_default_mem_space, 1, traits);
    void *aligned = omp_alloc(3, made);
    wrong += !aligned || reinterpret_cast<uintptr_t>(aligned) % 128 != 0;
    omp_free(aligned, made);
    omp_destroy_allocator(made);
    wrong += omp_init_allocator(omp_default_mem_space, 2, traits) !=
             omp_null_allocator;
    wrong += omp_alloc(size_t(1) << 40) != nullptr;
  }
  CHECK_EQUAL(wrong, 0);
}

int main() {
  shared_locals();
  large_team_array(50000);
  allocators();
  return finish();
}
