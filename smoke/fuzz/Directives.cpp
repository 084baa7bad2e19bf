// The directives around a loop nest: combined, split and nested, with clauses.

#include "Generator.h"

namespace xteam::fuzz {

namespace {

std::string pragma(const std::string &Text) {
  return text("#pragma omp ", Text, "\n");
}

/// The loops from `First` up to `End`, under a directive that collapses them.
std::string loops(const std::string &Directive, const LoopNest &Nest,
                  size_t First, size_t End) {
  std::string Code =
      pragma(End - First > 1 ? text(Directive, " collapse(", End - First, ")")
                             : Directive);
  for (size_t I = First; I < End; ++I)
    Code += Nest.Headers[I] + "\n";
  return Code;
}

/// The clauses of each level. Any may be empty.
struct Clauses {
  std::string Teams, Distribute, Parallel;

  Clauses(Random &R, long ItemBytes) {
    // Each thread of each team has its own items, however short the loop.
    const long MostTeams = ItemBytes > 1000 ? 12 : 600;
    if (R.oneIn(3))
      Teams += text(" num_teams(",
                    R.constant(R.number({1, 2, 3, 7, 40, MostTeams})), ")");
    if (R.oneIn(3))
      Teams += text(" thread_limit(", R.constant(threads(R)), ")");
    if (R.oneIn(6))
      Distribute =
          text(" dist_schedule(static",
               R.oneIn(2) ? "" : ", " + R.constant(R.between(20, 300)), ")");
    if (R.oneIn(6))
      Parallel += text(" num_threads(", R.constant(threads(R)), ")");
    if (R.oneIn(4))
      Parallel += text(" schedule(",
                       R.pick({"static", "static, 1", "static, 5", "dynamic",
                               "dynamic, 3", "guided", "auto", "runtime"}),
                       ")");
    if (R.oneIn(12))
      Parallel += text(" if(parallel : ", R.pick({"zero", "!zero"}), ")");
  }

  static long threads(Random &R) {
    return R.number({1, 2, 7, 31, 32, 33, 63, 64, 65, 96, 128, 200, 256});
  }
};

/// Fixes the thread and team of every iteration, so that a body may use them.
void prescribe(Random &R, Clauses &C, Construct &Made) {
  const long Teams = R.between(1, 5), Threads = Clauses::threads(R);
  const long TeamChunk = R.between(30, 400),
             ThreadChunk = R.number({1, 1, 3, 8});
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

} // namespace

Construct makeConstruct(Random &R, const LoopNest &Nest, long ItemBytes) {
  Construct Made;
  Made.Observed = Made.Modelled = "2";
  if (R.oneIn(8))
    Made.Observed =
        R.pick({"2 * (omp_get_thread_num() < omp_get_num_threads())",
                "2 * (omp_get_team_num() < omp_get_num_teams())"});
  const bool CallsOpenMP = Made.Observed != "2";
  Clauses C(R, ItemBytes);
  const std::string Reductions = text(" ", ReductionsMark);
  const std::string Last = text(" ", LastprivateMark);
  const std::string Simd = !CallsOpenMP && R.oneIn(5) ? " simd" : "";
  const size_t Depth = Nest.Headers.size();

  std::string Target = text(" ", MapsMark);
  if (R.oneIn(10)) {
    Target += " nowait";
    Made.After = pragma("taskwait");
  }
  const auto Teams = [&] {
    return R.oneIn(2)
               ? pragma(text("target teams", Target, C.Teams, Reductions))
               : pragma("target" + Target) +
                     pragma(text("teams", C.Teams, Reductions));
  };

  const long Form = R.between(0, 15);
  if (Form < 9 && Simd.empty() && R.oneIn(6))
    prescribe(R, C, Made);
  const std::string Shared = text("distribute parallel for", Simd, C.Distribute,
                                  C.Parallel, Reductions, Last);
  if (Form < 7) {
    Made.Before =
        loops(text("target teams ", Shared, Target, C.Teams), Nest, 0, Depth);
  } else if (Form < 9) {
    Made.Before = Teams() + loops(Shared, Nest, 0, Depth);
  } else if (Form == 9 && !CallsOpenMP && R.oneIn(2)) {
    Made.Before =
        pragma("target" + Target) +
        loops(text("teams loop", C.Teams, Reductions), Nest, 0, Depth);
    Made.MaxIterations = 1500;
  } else if (Form == 9 && !CallsOpenMP) {
    Made.Before = loops(text("target teams loop", Target, C.Teams, Reductions),
                        Nest, 0, Depth);
    Made.MaxIterations = 3000;
  } else if (Form == 10) {
    Made.Before = loops(
        text("target parallel for", Simd, Target, C.Parallel, Reductions, Last),
        Nest, 0, Depth);
  } else {
    // With a nest, its last loop may go to the threads.
    const size_t Outer = Depth > 1 && !R.oneIn(4) ? Depth - 1 : Depth;
    const std::string Distribute =
        text("distribute", Outer == Depth ? Simd : "", C.Distribute);
    Made.Before = R.oneIn(3) && Simd.empty()
                      ? Teams() + loops(Distribute, Nest, 0, Outer)
                      : loops(text("target teams ", Distribute, Target, C.Teams,
                                   Reductions),
                              Nest, 0, Outer);
    if (Outer < Depth && !CallsOpenMP && R.oneIn(2)) {
      Made.Before += "{\n" + prepareRegion(R, Made);
      Made.After = "}\n" + Made.After;
    }
    if (Outer < Depth)
      Made.Before += loops(text("parallel for", Simd, C.Parallel, Reductions),
                           Nest, Outer, Depth);
    Made.MaxIterations = 1500;
  }
  Made.TakesLastprivate = Form < 7 || Form == 10;
  return Made;
}

} // namespace xteam::fuzz
