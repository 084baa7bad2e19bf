// Regions without `teams` that are more than one combined loop.

#include "Forms.h"

namespace xteam::fuzz {

/// One region, whose second loop needs the results of its first.
static std::string makeTwoLoops(Random &R, const RowLayout &Layout,
                                Construct &Made) {
  addShared(R.pick({"int", "long", "double"}), "sum", Made);
  const Work First = makeWork(R, Made);
  const Work Second = makeWork(R, Made);
  // Two loops with one static schedule give a thread the same iterations.
  const bool Waits = !R.oneIn(4);
  const std::string Schedule =
      !Waits       ? R.pick({" schedule(static)", " schedule(static, 3)"})
      : R.oneIn(4) ? makeSchedule(R)
                   : "";
  const std::string Loop = Layout.openElement(R);
  const std::string Needed =
      Waits ? R.pick({"digit_of(sum)", "out_floats[length - 1 - j]",
                      "out_floats[k] - digit_of(sum)"})
            : "out_floats[k]";

  const bool IsCombined = !R.oneIn(3);
  const std::string Threads =
      R.oneIn(3) ? text(" num_threads(", R.constant(pickThreads(R)), ")") : "";
  return text(
      IsCombined
          ? pragma(text("target parallel ", TargetMark, Threads, " ",
                        ReductionsMark))
          : pragma(text("target ", TargetMark)) + pragma("parallel" + Threads),
      Layout.openRow(R),
      pragma(text("for reduction(+ : sum)", Schedule, Waits ? "" : " nowait",
                  IsCombined ? "" : First.Reductions)),
      Loop, "sum += ints[k];\nout_floats[k] += shorts[k];\n", First.Code, "}\n",
      pragma(text("for", Schedule, IsCombined ? "" : Second.Reductions)), Loop,
      "out_shorts[k] = ", Needed, ";\n", Second.Code, "}\n}\n");
}

std::string makeNoTeams(Random &R, Construct &Made) {
  Made.Form = Shape::Team;
  const RowLayout Layout(R, RowLayout::Single, 0, Made);
  if (R.oneIn(3))
    return makeTwoLoops(R, Layout, Made);
  InnerLoops Loops;
  Loops.Count = R.oneIn(6) ? 2 : 1;
  const std::string Open =
      pragma(text("target ", TargetMark)) + Layout.openRow(R);
  return text(Open, makeRowBody(R, Layout, Loops, Made), "}\n");
}

} // namespace xteam::fuzz
