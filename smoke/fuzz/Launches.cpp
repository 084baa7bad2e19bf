// The clauses of `target`, and the host's code around the region.

#include "Generator.h"

namespace xteam::fuzz {

Launch::Launch(Random &R) {
  How = R.oneIn(5) ? Kind(R.between(Deferred, InTaskReduction)) : Waits;
  IsResident = !overlaps() && R.oneIn(6);
}

/// The clauses for the small inputs that a region uses.
static std::string passInputs(Random &R, const std::string &Region) {
  std::string Clauses;
  if (mentions(Region, "scale"))
    Clauses += " map(to : scale[0 : 1])";
  if (mentions(Region, "mapped") || mentions(Region, "view"))
    Clauses += " map(to : mapped)";
  if (mentions(Region, "pair"))
    Clauses += R.pick({" firstprivate(pair)", " map(to : pair)"});
  return Clauses;
}

std::string Launch::wrap(Random &R, const std::string &Region,
                         const std::vector<Item> &Items) const {
  std::string Maps, Shared, Reductions;
  for (const Item &I : Items) {
    (I.Clause.empty() ? Shared : Maps) += text(" map(", I.Mapped, ")");
    if (!I.Clause.empty())
      Reductions += text(" @kind(", I.Clause, ")");
  }
  std::string Clauses = passInputs(R, Region) + Shared;
  // Before a `teams` directive, only the map clause keeps the result.
  if (overlaps())
    Clauses += replaced(Reductions, "@kind", "in_reduction");
  else if (mentions(Region, text("omp target ", TargetMark)) || R.oneIn(3))
    Clauses += Maps;
  if (How != Waits)
    Clauses += " nowait";
  if (How == Chained)
    Clauses += " depend(inout : run)";

  const long Launches = How == Chained ? 2 : overlaps() ? R.between(3, 6) : 1;
  std::string Code = replaced(Region, TargetMark, Clauses);
  if (Launches > 1)
    Code = text("for (int launch = 0; launch < launches; ++launch) {\n", Code,
                "}\n");
  // A task has its own copies of these from the moment that it is created.
  if (How == Deferred)
    Code += text("factor = divisor = 0;",
                 mentions(Clauses, "firstprivate(pair)") ? " pair = {};" : "",
                 "\n");
  if (overlaps())
    Code =
        pragma("taskgroup" + replaced(Reductions, "@kind", "task_reduction")) +
        Code;
  else if (How != Waits)
    Code += pragma("taskwait");
  // Launches that overlap must find one copy of what they share.
  const std::string Resident = IsResident                 ? Maps + Shared
                               : overlaps() || R.oneIn(3) ? Shared
                                                          : "";
  if (!Resident.empty())
    Code = text(pragma("target data" + Resident), "{\n", Code, "}\n");
  return text("constexpr int launches = ", Launches, ";\n", Code);
}

} // namespace xteam::fuzz
