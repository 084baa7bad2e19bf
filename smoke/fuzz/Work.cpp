// What the forms share: items and side effects for a body, and the directives
// that start teams.

#include "Forms.h"

namespace xteam::fuzz {

Work makeUpdates(Random &R, long Most, Construct &Made) {
  Work Result;
  for (long Count = R.between(0, Most); Count; --Count) {
    const std::string Name = text("x", Made.Items.size());
    // A `loop` construct may hold no atomic one.
    const Item I = Made.Form != Shape::Loop && R.oneIn(7)
                       ? makeAtomic(R, Name, false)
                   : R.oneIn(2) ? makeScalar(R, Name)
                                : makeItem(R, Name);
    Made.Items.push_back(I);
    Result.Code += I.Update + "\n";
    if (!I.Clause.empty())
      Result.Reductions += text(" reduction(", I.Clause, ")");
    // Sums must stay exact in a float.
    Made.limitIterations(16000);
  }
  return Result;
}

Work makeWork(Random &R, Construct &Made) {
  Work Result = makeUpdates(R, R.number({1, 1, 2}), Made);
  if (R.oneIn(2))
    Result.Code += makeSideEffects(R, Made);
  return Result;
}

std::string addItem(const std::string &Type, const std::string &Operator,
                    const std::string &Name, Construct &Made) {
  addShared(Type, Name, Made);
  Item &Added = Made.Items.back();
  Added.Clause = text(Operator, " : ", Name);
  Added.Bytes = 8;
  return text(" reduction(", Added.Clause, ")");
}

void addShared(const std::string &Type, const std::string &Name,
               Construct &Made) {
  Made.Items.push_back(
      {text(Type, " ", Name, " = 0;"), "", Name, "", {Name}, 0});
}

std::string openTeams(Random &R, const std::string &TeamClauses,
                      const std::string &Directive, const std::string &Rest) {
  const bool SplitsTarget = R.oneIn(6);
  const std::string Start =
      SplitsTarget ? pragma(text("target ", TargetMark)) : "";
  const std::string Teams = SplitsTarget ? "teams " : "target teams ";
  const std::string Own =
      text(SplitsTarget ? "" : TargetMark, TeamClauses, " ", ReductionsMark);
  if (Directive.empty())
    return Start + pragma(Teams + Own);
  if (!R.oneIn(5))
    return Start + pragma(text(Teams, Directive, " ", Own, Rest));
  return Start + pragma(Teams + Own) +
         pragma(text(Directive, Rest, " ",
                     Directive == "distribute" ? "" : ReductionsMark));
}

std::string openCombined(Random &R, const Construct &Made,
                         const std::string &Rest) {
  return openTeams(R, Made.With.Teams,
                   text("distribute parallel for", Made.IsSimd ? " simd" : ""),
                   Made.With.Distribute + Made.With.Parallel + Rest);
}

std::string total(long Slot, const std::string &Row) {
  return text("totals[", Slot, " * most_rows + ", Row, "]");
}

} // namespace xteam::fuzz
