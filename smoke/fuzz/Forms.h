// The forms of kernel, and the parts that several of them share.

#ifndef XTEAM_SMOKE_FUZZ_FORMS_H
#define XTEAM_SMOKE_FUZZ_FORMS_H

#include "Generator.h"

namespace xteam::fuzz {

// Each form returns a target region, and describes it in `Made`.

/// Any loop nest under any directives. Only this form's launches may overlap.
std::string makeGeneral(Random &R, const Launch &Host, bool HasTeams,
                        Construct &Made);
/// `teams distribute` around one or more `parallel for` loops.
std::string makeRows(Random &R, Construct &Made);
/// A combined loop around `parallel for` or `simd`.
std::string makeNested(Random &R, Construct &Made);
/// `target` around parallel regions.
std::string makeNoTeams(Random &R, Construct &Made);
/// `teams` around `parallel`, with thread numbers and barriers.
std::string makeBlock(Random &R, Construct &Made);
/// A collapsed nest over the interior of a grid.
std::string makeGrid(Random &R, Construct &Made);
/// A serial floating-point sum in each row, whose order shows.
std::string makeOrderedSums(Random &R, Construct &Made);

/// Statements for an iteration, and the clauses that their items need.
struct Work {
  std::string Code, Reductions;
};

/// Updates up to `Most` new items.
Work makeUpdates(Random &R, long Most, Construct &Made);
/// The same with side effects, so no two threads may run it for one `k` at
/// once. It may skip the rest of the iteration.
Work makeWork(Random &R, Construct &Made);

/// Adds a reduction item that starts from zero, and returns its clause.
std::string addItem(const std::string &Type, const std::string &Operator,
                    const std::string &Name, Construct &Made);
/// Adds a mapped variable that starts from zero.
void addShared(const std::string &Type, const std::string &Name,
               Construct &Made);

/// `target teams` with all items, and then a directive such as `distribute`
/// with its clauses. Either pair may be combined or split.
std::string openTeams(Random &R, const std::string &TeamClauses,
                      const std::string &Directive, const std::string &Rest);
/// The same for `distribute parallel for`, with the clauses in `Made`.
std::string openCombined(Random &R, const Construct &Made,
                         const std::string &Rest = "");

/// Where a row, or a team, stores its result with this number.
std::string total(long Slot, const std::string &Row = "row");

/// How rows lie in the arrays. The host defines `rows`.
class RowLayout {
public:
  enum Kind { Short, Sparse, Long, Single };

  /// Short rows have about `Length` elements.
  RowLayout(Random &R, Kind How, long Length, Construct &Made);

  /// Opens the loop over the rows, and defines `row`, `first` and `length`.
  std::string openRow(Random &R) const;
  /// Opens a loop over one row, and defines the position `j` and `k`.
  std::string openElement(Random &R) const;
  bool isLong() const { return How == Long || How == Single; }

private:
  Kind How;
  std::string IndexType;
};

/// A length that is, or just misses, a multiple of a load or of a wave.
long pickRowLength(Random &R);

/// Who runs the loops over a row.
struct InnerLoops {
  enum Kind { Parallel, NestedParallel, Simd } How = Parallel;
  long Count = 1;
  /// The team's `thread_limit`, or the largest team.
  long ThreadLimit = 1024;
  /// Leaves out most of what keeps several teams from sharing a row.
  bool MaySplit = false;
};

/// The code for one row: loops that depend on each other, and serial code
/// around them. It leaves a small integer in `known`.
std::string makeRowBody(Random &R, const RowLayout &Layout,
                        const InnerLoops &Loops, Construct &Made);

} // namespace xteam::fuzz

#endif
