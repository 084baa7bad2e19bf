// A reduction on each directive that takes one, combined and split.
// FUSED: 20
#include "../smoke.h"

constexpr int n = 1500;
constexpr long want = 5 + 3L * n * (n - 1) / 2;

#define LOOP                                                                   \
  for (int i = 0; i < n; ++i)                                                  \
  sum += 3L * i
#define SUM reduction(+ : sum)
#define CHECK_SUM(...)                                                         \
  do {                                                                         \
    long sum = 5;                                                              \
    __VA_ARGS__;                                                               \
    CHECK_EQUAL(sum, want);                                                    \
  } while (false)

int main() {
  // clang-format off
  CHECK_SUM(OMP(target teams distribute SUM) LOOP);
  CHECK_SUM(OMP(target teams distribute simd SUM) LOOP);
  CHECK_SUM(OMP(target teams distribute simd thread_limit(64) SUM) LOOP);
  CHECK_SUM(OMP(target teams distribute parallel for simd SUM) LOOP);
  CHECK_SUM(OMP(target teams loop SUM) LOOP);
  CHECK_SUM(OMP(target parallel for SUM) LOOP);
  CHECK_SUM(OMP(target parallel for simd SUM) LOOP);
  CHECK_SUM(OMP(target parallel loop SUM) LOOP);
  CHECK_SUM(OMP(target simd SUM) LOOP);
  CHECK_SUM(OMP(target teams SUM) OMP(distribute) LOOP);
  CHECK_SUM(OMP(target teams SUM) OMP(distribute parallel for SUM) LOOP);
  CHECK_SUM(OMP(target map(sum)) OMP(teams loop SUM) LOOP);
  CHECK_SUM(OMP(target map(sum)) OMP(teams distribute parallel for SUM) LOOP);
  CHECK_SUM(OMP(target map(sum)) OMP(teams distribute simd SUM) LOOP);
  CHECK_SUM(OMP(target map(sum)) OMP(parallel) OMP(for SUM) LOOP);
  CHECK_SUM(OMP(target map(sum)) OMP(parallel SUM) OMP(for nowait) LOOP);
  CHECK_SUM(OMP(target parallel map(sum)) OMP(for simd SUM) LOOP);

  // Nested regions stay right where clang takes the kernel for SPMD by mistake.
  CHECK_SUM(OMP(target map(sum)) OMP(teams loop SUM)
    for (long row = 0; row < n; row += 100) {
      OMP(parallel for SUM)
      for (long i = row; i < row + 100; ++i) sum += 3 * i;
    });

  CHECK_SUM(OMP(target parallel map(sum)) OMP(sections SUM) {
    OMP(section) sum += want - 1005;
    OMP(section) sum += 999;
    OMP(section) sum += 1;
  });

  // Two loops in one region, each with half of the iterations.
  CHECK_SUM(OMP(target teams SUM) {
    OMP(distribute parallel for SUM)
    for (int i = 0; i < n; i += 2) sum += 3L * i;
    OMP(distribute parallel for SUM)
    for (int i = 1; i < n; i += 2) sum += 3L * i;
  });

  // The threads share their team's item, and update it with no clause.
  CHECK_SUM(OMP(target teams SUM) OMP(distribute parallel for)
    for (int i = 0; i < n; ++i) {
      OMP(atomic) sum += 3L * i;
    });
  // clang-format on
  return finish();
}
