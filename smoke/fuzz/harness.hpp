// What a generated program includes: its data, the functions that its loops
// call, and the comparison of each kernel with its serial twin.

#ifndef XTEAM_SMOKE_FUZZ_HARNESS_HPP
#define XTEAM_SMOKE_FUZZ_HARNESS_HPP

#include "../smoke.h"
#include <initializer_list>
#include <stdint.h>
#include <string.h>

/// No loop reaches past this index.
constexpr int capacity = 64000;

/// The inputs are small integers, so that every order gives the same result.
struct Arrays {
  uint8_t bytes[capacity], out_bytes[capacity];
  int16_t shorts[capacity];
  int ints[capacity], out_ints[capacity], counter;
  float floats[capacity];
  double doubles[capacity], out_doubles[capacity];
};

struct Lowest {
  float value;
  int index;
  void keep(const Lowest &other) {
    if (other.value < value || (other.value == value && other.index < index))
      *this = other;
  }
};
#pragma omp declare reduction(lowest:Lowest : omp_out.keep(omp_in))            \
    initializer(omp_priv = omp_orig)

template <class T, int length>
struct alignas(length == 4 ? 4 * sizeof(T) : sizeof(T)) Tuple {
  T part[length];
  void add(const Tuple &other) {
    for (int i = 0; i < length; ++i)
      part[i] += other.part[i];
  }
};
using Bytes3 = Tuple<uint8_t, 3>;
using Shorts5 = Tuple<uint16_t, 5>;
using Floats4 = Tuple<float, 4>;
using Doubles9 = Tuple<double, 9>;
#pragma omp declare reduction(add : Bytes3, Shorts5, Floats4,                  \
                                  Doubles9 : omp_out.add(omp_in))              \
    initializer(omp_priv = {})

inline int scramble(long k) { return int(k * 7 % 23) - 11; }
[[gnu::noinline]] inline int scramble_apart(long k) { return scramble(k); }
inline const int &larger(const int &a, const int &b) { return a < b ? b : a; }
[[gnu::noinline]] inline int larger_apart(const int &a, const int &b) {
  return larger(a, b);
}
template <class T, class U> void add_to(T &sum, U term) { sum += term; }
template <class T, class U> [[gnu::noinline]] void add_apart(T &sum, U term) {
  sum += term;
}

/// The data and the results of one run of a loop.
struct Run {
  Arrays arrays;
  long double results[30000];
  int count;

  void reset(unsigned seed) {
    memset(&arrays, 0, sizeof arrays);
    count = 0;
    const bool is_skewed = seed % 5 == 0;
    for (int i = 0; i < capacity; ++i) {
      seed = seed * 1664525 + 1013904223;
      arrays.bytes[i] = is_skewed && i % 64 ? 200 : seed >> 24;
      arrays.shorts[i] = int(seed >> 20 & 15) - 7;
      arrays.ints[i] = int(seed >> 16 & 15) - 7;
      arrays.floats[i] = int(seed >> 12 & 15) - 7;
      arrays.doubles[i] = int(seed >> 8 & 15) - 7;
    }
  }

  template <class T> void save(const T &value) { results[count++] = value; }
  template <class T, size_t length> void save(const T (&values)[length]) {
    for (const T &value : values)
      save(value);
  }
  template <class T, int length> void save(const Tuple<T, length> &tuple) {
    save(tuple.part);
  }
  void save(const Lowest &lowest) { save(lowest.value), save(lowest.index); }
  void save(const float _Complex &z) { save(__real__ z), save(__imag__ z); }
  void save(const double _Complex &z) { save(__real__ z), save(__imag__ z); }
};

/// `zero` is 0. It makes constants that the compiler cannot see.
using Loop = void(Run &, long n, int zero);

/// `weight` says how much slower an iteration is without the rewrite.
inline void compare(const char *name, Loop offloaded, Loop serial,
                    [[maybe_unused]] long weight,
                    std::initializer_list<long> sizes) {
  static Run got, want;
  Arrays &arrays = got.arrays;
  for (long n : sizes) {
#ifdef FUZZ_PLAIN
    n %= 10 + 5000 / weight;
#endif
    got.reset(n), want.reset(n);
#pragma omp target data map(arrays)
    offloaded(got, n, 0);
    serial(want, n, 0);
    int i = 0;
    while (i < want.count && got.results[i] == want.results[i])
      ++i;
    CHECK_THAT(i == want.count, "%s, n = %ld: result %d is %Lg, not %Lg", name,
               n, i, got.results[i], want.results[i]);
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): both were zeroed.
    CHECK_THAT(memcmp(&arrays, &want.arrays, sizeof arrays) == 0,
               "%s, n = %ld: the stores differ", name, n);
  }
}

#endif
