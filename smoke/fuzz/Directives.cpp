// The directives around a loop nest: combined, split and nested, with clauses.

#include "Generator.h"

namespace xteam::fuzz {

long pickThreads(Random &R) {
  return R.number({1, 2, 7, 31, 32, 33, 63, 64, 65, 96, 128, 200, 256});
}

std::string makeSchedule(Random &R) {
  return text(" schedule(",
              R.pick({"static", "static, 1", "static, 5", "dynamic",
                      "dynamic, 3", "guided", "auto", "runtime"}),
              ")");
}

Clauses makeClauses(Random &R, long ItemBytes) {
  Clauses C;
  // Each thread of each team has its own items, however short the loop.
  const long MostTeams = ItemBytes > 1000 ? 12 : ItemBytes > 16 ? 70 : 600;
  if (R.oneIn(3))
    C.Teams += text(" num_teams(",
                    R.constant(R.number({1, 2, 3, 7, 40, MostTeams})), ")");
  if (R.oneIn(3))
    C.Teams += text(" thread_limit(", R.constant(pickThreads(R)), ")");
  if (R.oneIn(6))
    C.Distribute =
        text(" dist_schedule(static",
             R.oneIn(2) ? "" : ", " + R.constant(R.between(20, 300)), ")");
  if (R.oneIn(6))
    C.Parallel += text(" num_threads(", R.constant(pickThreads(R)), ")");
  if (R.oneIn(4))
    C.Parallel += makeSchedule(R);
  if (R.oneIn(12))
    C.Parallel += text(" if(parallel : ", R.pick({"zero", "!zero"}), ")");
  return C;
}

Shape chooseShape(Random &R, const LoopNest &Nest) {
  if (Nest.IsFar)
    return Shape::Grid;
  if (Nest.Loops.size() > 1 && R.oneIn(2))
    return Shape::Rows;
  const long Form = R.between(0, 13);
  return Form < 7    ? Shape::Grid
         : Form < 12 ? Shape::Flat
         : Form < 13 ? Shape::Team
                     : Shape::Loop;
}

namespace {

/// The loops from `First` up to `End`, under a directive that collapses them.
std::string loops(const std::string &Directive, const LoopNest &Nest,
                  size_t First, size_t End) {
  std::string Code =
      pragma(End - First > 1 ? text(Directive, " collapse(", End - First, ")")
                             : Directive);
  for (size_t I = First; I < End; ++I)
    Code += Nest.Loops[I].Header + "\n";
  return Code;
}

/// Fixes the thread and team of every iteration, so that a body may use them.
void prescribe(Random &R, Construct &Made) {
  const long Teams = R.between(1, 5), Threads = pickThreads(R);
  const long TeamChunk = R.between(30, 400),
             ThreadChunk = R.number({1, 1, 3, 8});
  Clauses &C = Made.With;
  C.Teams =
      text(" num_teams(", R.constant(Teams), ") thread_limit(", Threads, ")");
  C.Distribute = text(" dist_schedule(static, ", R.constant(TeamChunk), ")");
  C.Parallel = text(" num_threads(", Threads, ") schedule(static, ",
                    R.constant(ThreadChunk), ")");
  Made.Observed = "omp_get_thread_num() + 20 * omp_get_team_num()";
  Made.Modelled =
      text("logical % ", TeamChunk, " / ", ThreadChunk, " % ", Threads,
           " + 20 * (logical / ", TeamChunk, " % ", Teams, ")");
}

/// Code for a team's main thread before a parallel region. It leaves a 2 for
/// the region to read, in one of the ways that threads can share a value.
std::string prepareRegion(Random &R, Construct &Made) {
  const auto Leave = [&](const char *Code, const char *Value) {
    Made.Observed = Value;
    return text(Code, "\n");
  };
  switch (R.between(0, 4)) {
  case 0:
    return Leave("int table[9] = {2 + zero, 5};", "table[zero] + table[8]");
  case 1:
    return Leave("int two = 1; add_apart(two, 1 + zero);", "two");
  case 2:
    return Leave("const int &two = larger_apart(floor, 2);", "two");
  case 3:
    return Leave("int step = 1 + zero; const int before = step; step = 3;",
                 "step - before");
  default:
    return Leave("Shorts5 made = {{1, 1}}, copy = made; copy.add(made);",
                 "copy.part[1 + zero]");
  }
}

/// Chooses the clauses, and what the body may learn from them.
void chooseClauses(Random &R, const LoopNest &Nest, size_t Outer,
                   const Launch &Host, long ItemBytes, Construct &Made) {
  // Few threads, or a region for each chunk, would take hours.
  if (Nest.IsFar)
    return;
  // Clauses often stop fusing, which would hide its other steps.
  if (!R.oneIn(3))
    Made.With = makeClauses(R, ItemBytes);
  if (Made.Form == Shape::Loop)
    return;
  if (!Host.overlaps() && R.oneIn(25))
    watchRunningTotal(R, Made);
  else if (!Host.overlaps() && R.oneIn(Made.Form == Shape::Rows ? 2 : 4))
    relyOnOrder(R, Nest, Outer, Made);
  else if (Made.Form == Shape::Grid && R.oneIn(8))
    prescribe(R, Made);
  else if (R.oneIn(8))
    Made.Observed =
        R.pick({"2 * (omp_get_thread_num() < omp_get_num_threads())",
                "2 * (omp_get_team_num() < omp_get_num_teams())"});
  else
    Made.IsSimd = R.oneIn(4);
}

} // namespace

Construct makeConstruct(Random &R, Shape Form, const LoopNest &Nest,
                        const Launch &Host, long ItemBytes) {
  Construct Made;
  Made.Form = Form;
  const size_t Depth = Nest.Loops.size();
  const size_t Outer = Made.Form == Shape::Rows ? Depth - 1 : Depth;
  chooseClauses(R, Nest, Outer, Host, ItemBytes, Made);

  const Clauses &C = Made.With;
  const std::string Simd = Made.IsSimd ? " simd" : "";
  const std::string Reductions = text(" ", ReductionsMark);
  const std::string For = text("parallel for", Simd, C.Parallel, Reductions);
  // One directive may not name an item in both kinds of reduction clause.
  const bool SplitsTarget = Host.overlaps() || R.oneIn(6);
  const bool SplitsTeams =
      Made.Form != Shape::Team && Made.Form != Shape::Loop && R.oneIn(5);
  Made.TakesLastprivate =
      !SplitsTarget && !SplitsTeams &&
      (Made.Form == Shape::Grid || Made.Form == Shape::Team);

  // The names of the directives that are being combined, and their clauses.
  std::string Names = "target ", Rest = TargetMark;
  const auto Split = [&] {
    Made.Before += pragma(Names + Rest);
    Names = Rest = "";
  };
  if (SplitsTarget)
    Split();
  if (Made.Form != Shape::Team) {
    Names += "teams ";
    Rest += C.Teams;
    if (SplitsTeams || Made.Form != Shape::Grid)
      Rest += Reductions;
    if (SplitsTeams)
      Split();
  }
  switch (Made.Form) {
  case Shape::Grid:
    Names += text("distribute ", For, C.Distribute);
    break;
  case Shape::Flat:
    Names += text("distribute", Simd, C.Distribute);
    break;
  case Shape::Rows:
    Names += "distribute" + C.Distribute;
    break;
  case Shape::Team:
    Names += For;
    break;
  case Shape::Loop:
    Names += "loop";
    break;
  }
  Made.Before +=
      loops(text(Names, " ", Rest, " ", LastprivateMark), Nest, 0, Outer);
  if (Made.Form != Shape::Grid && Made.Form != Shape::Team)
    Made.MaxIterations = 1500;
  if (Made.Form != Shape::Rows)
    return Made;

  if (Made.Observed == "2" && R.oneIn(2))
    Made.RowStart += prepareRegion(R, Made);
  Made.TeamCode += Made.RowStart;
  if (!Host.overlaps() && R.oneIn(10))
    Made.RowEnd += makeWaitForTeams(R, "int(row % 7)", Made);
  Made.Before += text("{\nconst long row = ", Nest.logical(Outer), ";\n",
                      Made.RowStart, loops(For, Nest, Outer, Depth));
  Made.After = Made.RowEnd + "}\n";
  return Made;
}

} // namespace xteam::fuzz
