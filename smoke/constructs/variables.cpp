// Variables that a target region does not map, and those without a name. The
// host fallback must treat them as a device does.
// FUSED: 13 ONLY
#include "../smoke.h"
#include <array>

constexpr int n = 300;
static int global_last;

static void last_values(bool on_device, int &reference) {
  int last = 0, i = 0, stepped = 5, both = 7, array[2] = {3, 0};
  const int *pointer = &last;
  reference = global_last = 0;
#pragma omp target teams distribute parallel for if (target : on_device)       \
    lastprivate(last, i, reference, global_last, pointer)
  for (i = 0; i < n; ++i) {
    last = reference = global_last = 2 * i;
    pointer = nullptr;
  }
  CHECK(last == 2 * n - 2 && reference == last && global_last == last);
  CHECK(i == n && !pointer);

#pragma omp target parallel for simd if (target : on_device) nowait linear(    \
        stepped : 2) lastprivate(last)
  for (int j = 0; j < n; ++j)
    last = stepped += 2;
#pragma omp taskwait
  CHECK(stepped == 5 + 2 * n && last == stepped);

#pragma omp target parallel for if (target : on_device)                        \
    firstprivate(both, array) lastprivate(both, array)
  for (int j = 0; j < n; ++j)
    if (j == n - 1)
      array[1] = both += array[0];
  CHECK(both == 10 && array[1] == 10);
}

/// The bounds of the inner loop depend on the outer one.
static void last_counters(int rows) {
  int i = 0, j = 0, sum = 0;
#pragma omp target teams distribute parallel for collapse(2) lastprivate(i, j) \
    reduction(+ : sum)
  for (i = 0; i < rows; ++i)
    for (j = i; j < 12; ++j)
      ++sum;
  CHECK(i == rows && j == 12 && sum == 75);

#pragma omp target parallel for simd collapse(2) lastprivate(j)
  for (int row = 0; row < rows; ++row)
    for (j = 0; j < 12 - row; ++j)
      ;
  CHECK_EQUAL(j, 13 - rows);
}

struct Counter {
  int step = 2, last = 0;
  void count() {
#pragma omp target teams distribute parallel for lastprivate(last)             \
    map(this[ : 1])
    for (int i = 0; i < n; ++i)
      last = i * step;
  }
  /// An instantiation has clang generate what it has read of the class.
  int bytes() { return sizeof(std::array<Counter *, 2>); }
};

/// Each thread checks what others wrote, and the host's variables stay as they
/// are.
#define TALK(...)                                                              \
  do {                                                                         \
    int wrong = 0, told = 1, sum = 2, count = 3;                               \
    __VA_ARGS__ {                                                              \
      const int threads = omp_get_num_threads();                               \
      OMP(masked filter(threads - 1))                                          \
      told += 8;                                                               \
      OMP(atomic)                                                              \
      ++count;                                                                 \
      OMP(for reduction(+ : sum))                                              \
      for (int i = 0; i < n; ++i)                                              \
        ++sum;                                                                 \
      OMP(atomic)                                                              \
      wrong += told != 9 || sum != 2 + n || count != 3 + threads;              \
    }                                                                          \
    CHECK(!wrong && told == 1 && sum == 2 && count == 3);                      \
  } while (false)

static void shared_scalars(bool on_device) {
  // NOT FUSED
  TALK(OMP(target parallel num_threads(40) map(wrong) if (target : on_device)));
  // NOT FUSED
  TALK(OMP(target map(wrong) if (on_device)) OMP(parallel num_threads(40)));
  // NOT FUSED
  TALK(OMP(target map(wrong) if (on_device)) OMP(teams num_teams(1))
           OMP(parallel num_threads(40)));
  // NOT FUSED
  TALK(OMP(target teams num_teams(1) map(wrong) if (on_device))
           OMP(parallel num_threads(40)));
}

static int take(int &next) {
  int ticket;
#pragma omp atomic capture
  ticket = next++;
  return ticket;
}

#define TAKE_TICKETS(...)                                                      \
  do {                                                                         \
    int sum = 0;                                                               \
    __VA_ARGS__                                                                \
    for (int i = 0; i < n; ++i)                                                \
      sum += take(next);                                                       \
    CHECK(sum == (n - 1) * n / 2 && next == 0);                                \
  } while (false)

static void tickets(int &next) {
  // NOT FUSED
  TAKE_TICKETS(OMP(target parallel for reduction(+ : sum)));
  TAKE_TICKETS(
      // NOT FUSED
      OMP(target teams distribute parallel for num_teams(1) reduction(+ : sum)));
  // NOT FUSED
  TAKE_TICKETS(OMP(target map(sum)) OMP(
      teams distribute parallel for num_teams(1) reduction(+ : sum)));
  TAKE_TICKETS(
      // NOT FUSED
      OMP(target teams num_teams(1) firstprivate(next) reduction(+ : sum))
          OMP(distribute parallel for reduction(+ : sum)));

  // What is not passed by value has one copy for all teams.
  int counters[2] = {0, 0}, sum = 0;
#pragma omp target firstprivate(counters) map(sum)
#pragma omp teams distribute parallel for num_teams(3) reduction(+ : sum)
  for (int i = 0; i < n; ++i)
    sum += take(counters[1]);
  CHECK(sum == (n - 1) * n / 2 && counters[1] == 0);
}

/// This has a race, but one that clang has always forgiven.
static void forgotten_private() {
  int bin = 0, before = 0, bins[3] = {0, 0, 0};
#pragma omp target
#pragma omp teams distribute parallel for
  for (int i = 0; i < n; ++i) {
    bin = i % 3;
#pragma omp atomic capture
    before = bins[bin]++;
#pragma omp atomic
    bins[bin] += bin * (before >= 0);
  }
  CHECK(bins[0] == 100 && bins[1] == 200 && bins[2] == 300);
}

static int larger(const int &a, const int &b) { return a < b ? b : a; }

/// Clang would pack each of these into one word.
static void odd_scalars(const __int128 &wide, const _Complex float &pair,
                        const _BitInt(17) & narrow) {
  int sum = 0;
  _Complex float copy = pair;
#pragma omp target teams distribute reduction(+ : sum)
  for (int team = 0; team < 2; ++team) {
    ++sum;
#pragma omp parallel for firstprivate(wide, pair, copy) reduction(+ : sum)
    for (int i = 0; i < 10; ++i)
      sum +=
          int(wide >> 100) + int(__imag__ pair) + int(__real__ copy) + narrow;
  }
  CHECK_EQUAL(sum, 2 * (1 + 10 * (3 + 4 + 2 - 5)));
}

/// The region gets the value behind the reference, and takes its address.
static void references(const int &floor, const bool &is_on, int &scratch) {
  int sum = 0;
#pragma omp target teams distribute reduction(+ : sum)
  for (int i = 0; i < 10; ++i)
    sum += larger(floor, i);
#pragma omp target teams distribute parallel for reduction(+ : sum)
  for (int i = 0; i < 10; ++i)
    sum += is_on ? larger(floor, i) : 0;
  CHECK_EQUAL(sum, 2 * 60);

#pragma omp target teams distribute firstprivate(scratch) reduction(+ : sum)
  for (int row = 0; row < 10; ++row) {
    scratch = 0;
#pragma omp parallel for reduction(+ : scratch)
    for (int i = 0; i < 10; ++i)
      scratch += larger(floor, i);
    sum += scratch;
  }
  CHECK_EQUAL(sum, 12 * 60);

  // One iteration leaves a value for its team.
#pragma omp target teams distribute firstprivate(scratch) reduction(+ : sum)
  for (int row = 0; row < 10; ++row) {
#pragma omp parallel for
    for (int i = 0; i < 10; ++i)
      if (i == row)
        scratch = row + 1;
    sum += scratch;
  }
  CHECK_EQUAL(sum, 12 * 60 + 55);
}

struct Steps {
  int sizes[8];
};
struct View {
  const Steps *steps;
};

static int walk(const View &view) {
  int length = 0;
#pragma omp parallel num_threads(40) reduction(+ : length)
  length += view.steps->sizes[omp_get_thread_num() % 2];
  return length;
}
static View view_of(const Steps &steps) { return {&steps}; }
__attribute__((noinline)) static int walk_copy(Steps steps) {
  return walk(view_of(steps));
}

/// Workers follow pointers to the main thread's temporaries and parameters.
static void temporaries(int one) {
  int lengths[2];
  // MAYBE FUSED
#pragma omp target map(from : lengths)
  {
    lengths[0] = walk(view_of(Steps{{one, 2}}));
    lengths[1] = walk_copy(Steps{{one, 4}});
  }
  CHECK(lengths[0] == 60 && lengths[1] == 100);
}

int main() {
  int number = 0;
  tickets(number);
  for (int on_device = 0; on_device < 2; ++on_device) {
    last_values(on_device, number);
    shared_scalars(on_device);
  }
  forgotten_private();
  last_counters(10);
  Counter counter;
  counter.count();
  CHECK_EQUAL(counter.last, 2 * n - 2);
  references(5, true, number);
  const _Complex float pair = {2, 4};
  odd_scalars(__int128(3) << 100, pair, -5);
  temporaries(1);
  return finish();
}
