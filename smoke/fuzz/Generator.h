// The parts from which the fuzzer builds a kernel. All are source text, in
// which `k` is an iteration's array index, and `n` bounds the number of
// iterations.

#ifndef XTEAM_SMOKE_FUZZ_GENERATOR_H
#define XTEAM_SMOKE_FUZZ_GENERATOR_H

#include <random>
#include <sstream>
#include <string>
#include <vector>

namespace xteam::fuzz {

template <class... Part> std::string text(const Part &...Parts) {
  std::ostringstream Stream;
  (Stream << ... << Parts);
  return Stream.str();
}

/// Uses no distribution of the standard library, so that a seed means the same
/// program everywhere.
class Random {
public:
  explicit Random(uint64_t Seed) : Engine(Seed) {}

  long between(long Low, long High) {
    return Low + Engine() % (High - Low + 1);
  }
  bool oneIn(int Odds) { return between(1, Odds) == 1; }
  long number(std::initializer_list<long> Choices) { return among(Choices); }
  std::string pick(std::initializer_list<std::string> Choices) {
    return among(Choices);
  }
  /// A literal, or the same value hidden from the compiler.
  std::string constant(long Value) {
    return oneIn(2) ? text(Value) : text("(", Value, " + zero)");
  }

private:
  template <class T> T among(std::initializer_list<T> Choices) {
    return Choices.begin()[between(0, Choices.size() - 1)];
  }

  std::mt19937_64 Engine;
};

/// A reduction variable.
struct Item {
  std::string Declaration, Clause;
  /// The variable that holds the result, and how a map clause names it.
  std::string Variable, Mapped;
  std::string Update;
  long Bytes;
};

struct LoopNest {
  /// One `for` header for each collapsed loop.
  std::vector<std::string> Headers;
  /// Defines `k`, and `logical`, the iteration's number.
  std::string Indices;
};

/// What goes around a loop body.
struct Construct {
  std::string Before, After;
  /// Defines `observed`, a small integer from the thread's and team's numbers,
  /// on the device and in the serial loop.
  std::string Observed, Modelled;
  long MaxIterations = 20000;
  bool TakesLastprivate = false;
};

/// An expression with an integer value of at most 400 either way.
std::string makeTerm(Random &R);
Item makeItem(Random &R, const std::string &Name);
std::string makeSideEffects(Random &R);
LoopNest makeLoopNest(Random &R);

/// The text of a construct has these in place of its clauses.
inline constexpr char ReductionsMark[] = "@reductions";
inline constexpr char MapsMark[] = "@maps";
inline constexpr char LastprivateMark[] = "@lastprivate";
Construct makeConstruct(Random &R, const LoopNest &Nest, long ItemBytes);

} // namespace xteam::fuzz

#endif
