// The parts from which the fuzzer builds a kernel. All are source text, in
// which `k` is an iteration's array index, `logical` is its number, `i` is the
// outermost counter, and `n` bounds the number of iterations. The serial twin
// is the same text without its directives.

#ifndef XTEAM_SMOKE_FUZZ_GENERATOR_H
#define XTEAM_SMOKE_FUZZ_GENERATOR_H

#include <algorithm>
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

inline std::string pragma(const std::string &Text) {
  return text("#pragma omp ", Text, "\n");
}

inline bool mentions(const std::string &Code, const std::string &Name) {
  return Code.find(Name) != std::string::npos;
}

inline std::string replaced(std::string Code, const std::string &Mark,
                            const std::string &By) {
  for (size_t At = 0; (At = Code.find(Mark, At)) != std::string::npos;
       At += By.size())
    Code.replace(At, Mark.size(), By);
  return Code;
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

/// Marks stand for text that is known only later.
inline constexpr char ReductionsMark[] = "@reductions";
inline constexpr char TargetMark[] = "@target";
inline constexpr char LastprivateMark[] = "@lastprivate";
/// After the innermost loop's length, for a term that is zero.
inline constexpr char SlackMark[] = "@slack";
/// Where a far loop starts. The twin skips the iterations that do nothing.
inline constexpr char StartMark[] = "@start";
/// The most rows, or teams, that the simulator gets through quickly.
inline constexpr char RegionsMark[] = "@regions";
/// These start a line that only the kernel has, or only its twin.
inline constexpr char KernelMark[] = "@kernel ", TwinMark[] = "@twin ";

/// A reduction variable.
struct Item {
  std::string Declaration;
  /// Empty if the variable is only mapped, as for atomic updates.
  std::string Clause;
  /// How a map clause names it.
  std::string Mapped;
  std::string Update;
  /// The values that must equal the twin's.
  std::vector<std::string> Results;
  long Bytes;
};

struct Loop {
  std::string Header;
  /// From 0 up, in the order of the iterations.
  std::string Logical;
  /// Zero for the outermost loop, whose length depends on `n`.
  long Length = 0;
};

struct LoopNest {
  std::vector<Loop> Loops;
  /// Defines `k` and `logical`.
  std::string Indices;
  /// Whether about 2^31 idle iterations may precede the others.
  bool IsFar = false;

  /// The iteration's number in the first `Depth` loops.
  std::string logical(size_t Depth) const;
};

enum class Shape {
  /// `distribute parallel for`
  Grid,
  /// `distribute`
  Flat,
  /// `distribute` around `parallel for`
  Rows,
  /// `parallel for` without teams
  Team,
  /// `teams loop`
  Loop
};

/// The clauses of each level. Any may be empty.
struct Clauses {
  std::string Teams, Distribute, Parallel;
};

/// What goes around a loop body.
struct Construct {
  Shape Form = Shape::Grid;
  Clauses With;
  bool IsSimd = false;
  std::string Before, After;
  /// Code at the start of the body, and before and after a row's region.
  std::string BodyStart, RowStart, RowEnd;
  /// Items that this code updates.
  std::vector<Item> Items;
  /// The host's declarations, and further values that must equal the twin's.
  std::string Setup;
  std::vector<std::string> Results;
  /// Defines `observed`, a small integer from the thread's and team's numbers,
  /// on the device and in the serial loop.
  std::string Observed = "2", Modelled = "2";
  long MaxIterations = 20000;
  /// About how many iterations share a parallel region if the kernel is not
  /// fused. Zero if the regions are few, or `RegionsMark` bounds their number.
  long RegionLength = 0;
  bool TakesLastprivate = false;

  /// The body has a parallel region, or waits for a lock that all teams share.
  bool HasInnerRegion = false, WaitsForTeams = false;
  /// The rows are the iterations of a combined loop around `parallel for`.
  bool NestsParallelLoops = false;
  /// A region numbers or counts its threads.
  bool TellsThreadsApart = false;
  /// The regions need not all have the same `num_threads`.
  bool MixesTeamSizes = false;
  /// The terms and updates that stand outside all parallel regions.
  std::string TeamCode;
  /// What `mustFuse` says of the finished region.
  bool MustFuse = true;

  void limitIterations(long Most) {
    MaxIterations = std::min(MaxIterations, Most);
  }
  long itemBytes() const {
    long Bytes = 0;
    for (const Item &I : Items)
      Bytes += I.Bytes;
    return Bytes;
  }
};

/// Whether it is a failure if the pass leaves this kernel alone.
bool mustFuse(const Construct &Made, const std::string &Region);

/// How the host starts a kernel.
struct Launch {
  enum Kind { Waits, Deferred, Chained, InTaskReduction } How;
  bool IsResident;

  explicit Launch(Random &R);
  /// Launches that overlap share their items, and may not store anything else.
  bool overlaps() const { return How == InTaskReduction; }
  /// Fills in the clauses of `target`, and adds the host's code around it.
  std::string wrap(Random &R, const std::string &Region,
                   const std::vector<Item> &Items) const;
};

/// Declares what terms and side effects refer to.
std::string declareVariables(Random &R);
/// An expression with an integer value of at most 400 either way.
std::string makeTerm(Random &R);
/// A term that divides a counter, with mixed signs and widths.
std::string makeDivision(Random &R);
/// A term of many calls, one after the other, of a function with a large frame.
std::string makeDetours(Random &R);

Item makeScalar(Random &R, const std::string &Name);
Item makeItem(Random &R, const std::string &Name);
/// A mapped variable with atomic updates. Unless `IsShared` with other
/// launches, the program may look at it on the way.
Item makeAtomic(Random &R, const std::string &Name, bool IsShared);
/// Has one thread run all iterations, and read the total of its atomic updates.
void watchRunningTotal(Random &R, Construct &Made);

std::string pickCounterType(Random &R);
LoopNest makeLoopNest(Random &R, const Launch &Host);

std::string makeSideEffects(Random &R, Construct &Around);
/// Takes a lock that all teams share. Only one thread of a team may run this.
std::string makeWaitForTeams(Random &R, const std::string &Term,
                             Construct &Around);

/// Chooses clauses that fix the order of some iterations, and code that relies
/// on it. The first `Outer` loops go to the teams.
void relyOnOrder(Random &R, const LoopNest &Nest, size_t Outer,
                 Construct &Made);

long pickThreads(Random &R);
std::string makeSchedule(Random &R);
/// Clauses that no iteration relies on.
Clauses makeClauses(Random &R, long ItemBytes);

Shape chooseShape(Random &R, const LoopNest &Nest);
Construct makeConstruct(Random &R, Shape Form, const LoopNest &Nest,
                        const Launch &Host, long ItemBytes);

} // namespace xteam::fuzz

#endif
