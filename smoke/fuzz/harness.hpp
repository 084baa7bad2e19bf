// What a generated program includes: the types and functions that its loops
// use.

#ifndef XTEAM_SMOKE_FUZZ_HARNESS_HPP
#define XTEAM_SMOKE_FUZZ_HARNESS_HPP

#include "../smoke.h"
#include "runs.hpp"

#ifndef FUZZ_PLAIN
#define FUZZ_PLAIN false
#endif

constexpr double infinity = __builtin_inf();

// Minima and maxima whose private copies start from other values than the
// built-in ones do.
#define FUZZ_EXTREME(name, type, beats, start)                                 \
  OMP(declare reduction(name:type : omp_out =                                  \
                            omp_in beats omp_out ? omp_in : omp_out)           \
          initializer(omp_priv = start))
#define FUZZ_EXTREMES(from, lowest)                                            \
  FUZZ_EXTREME(max_from_##from, float, >, lowest)                              \
  FUZZ_EXTREME(max_from_##from, double, >, lowest)                             \
  FUZZ_EXTREME(min_from_##from, float, <, -(lowest))                           \
  FUZZ_EXTREME(min_from_##from, double, <, -(lowest))
FUZZ_EXTREMES(zero, 0.0)
FUZZ_EXTREMES(seven, -7.0)
FUZZ_EXTREMES(infinity, -__builtin_inf())

/// Small enough for the host to carry it in a kernel's arguments.
struct Pair {
  int part[2];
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

[[gnu::noinline]] inline bool is_null_apart(const void *address) {
  return !address;
}
inline int or_else(const int *optional, int otherwise) {
  return optional ? *optional : otherwise;
}
/// Stores both addresses, and reads through one.
inline int through_table(const int *a, const int *b, long k) {
  const int *table[] = {a, b};
  return *table[k & 1];
}

/// Needs a large frame, but little time. The result is below 100.
template <unsigned length> int detour(int x) {
  int table[length];
  const unsigned at = unsigned(x) * 769 % (length - 1);
  table[at] = x, table[at + 1] = 3 * x;
  return unsigned(table[at + (x & 1)] + 1) % 100;
}

constexpr long least(long a, long b) { return a < b ? a : b; }
/// How many rows of the sparse matrix end within `n` elements.
inline int rows_within(const int *offsets, long n) {
  int rows = 0;
  while (rows < most_rows && offsets[rows + 1] <= n)
    ++rows;
  return rows;
}
/// An integer of at most 8 either way that depends on a result.
template <class T> int digit_of(T value) {
  return double(value) > -1e9 && double(value) < 1e9 ? int(value) % 9 : 8;
}

template <class T> int signs_of(T value) {
  return __builtin_signbit(value) != 0;
}
template <class T, size_t length> int signs_of(const T (&values)[length]) {
  unsigned hash = 0;
  for (T value : values)
    hash = 31 * hash + signs_of(value);
  return hash;
}

template <class T> void save(Run &run, const T &value) {
  run.results[run.count++] = value;
}
template <class T, size_t length>
void save(Run &run, const T (&values)[length]) {
  for (const T &value : values)
    save(run, value);
}
template <class T, int length>
void save(Run &run, const Tuple<T, length> &tuple) {
  save(run, tuple.part);
}
inline void save(Run &run, const Lowest &lowest) {
  save(run, lowest.value), save(run, lowest.index);
}
inline void save(Run &run, const double _Complex &z) {
  save(run, __real__ z), save(run, __imag__ z);
}
inline void save(Run &run, const float _Complex &z) {
  save(run, __real__ z), save(run, __imag__ z);
}

#endif
