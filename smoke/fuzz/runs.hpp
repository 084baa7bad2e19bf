// The data of a generated kernel, and its comparison with its serial twin.

#ifndef XTEAM_SMOKE_FUZZ_RUNS_HPP
#define XTEAM_SMOKE_FUZZ_RUNS_HPP

#include <stdint.h>

/// No loop reaches past this index.
constexpr int capacity = 64000;
/// The same for sums whose order matters.
constexpr int rough_capacity = 24000;
/// No kernel has more rows, or more teams that store a total.
constexpr int most_rows = 600;

/// The inputs are small integers, so that every order gives the same result.
struct Arrays {
  uint8_t bytes[capacity], out_bytes[capacity];
  int16_t shorts[capacity], out_shorts[capacity];
  int ints[capacity], out_ints[capacity];
  float floats[capacity], out_floats[capacity];
  double doubles[capacity], out_doubles[capacity];
  /// Sums of these are rounded, so their order shows. The product of two is
  /// exact, so it does not show whether a compiler contracts multiply-adds.
  float rough_floats[rough_capacity];
  double rough_doubles[rough_capacity];
  /// Where each row of a sparse matrix starts.
  int offsets[most_rows + 1];
  /// A few results for each row or team.
  double totals[8 * most_rows];
  /// What iterations leave for later ones. A link that has not been written yet
  /// is a wild index into `zeros`.
  int chain[capacity], zeros[4];
  long links[4000];
  /// The state of the locks, and what they guard.
  int counter, lock, tickets[2], guarded[3];
};

/// The data and the results of one run of a loop.
struct Run {
  Arrays arrays;
  /// The number of idle iterations that a far loop starts with.
  unsigned far;
  long double results[30000];
  int count;
};

/// Who starts the runs of a kernel. All but `one` start them together.
enum class Callers { one, threads, teams, tasks };

struct Kernel {
  /// `zero` is 0. It makes constants that the compiler cannot see.
  using Loop = void(Run &, long n, int zero);
  static constexpr int runs = 3;

  int number;
  Loop *offloaded, *serial;
  /// How much slower an iteration is without fusing.
  long weight;
  long sizes[runs];
  Callers callers;
};

/// Prints each difference, and returns their number. If the kernel stops the
/// program or hangs, this prints its number too.
int compare(const Kernel &kernel, bool is_plain);

#endif
