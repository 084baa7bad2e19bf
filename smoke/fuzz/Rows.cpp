// The directives around rows: a team for each row, or a combined loop.

#include "Forms.h"

namespace xteam::fuzz {

static RowLayout chooseLayout(Random &R, int LongOdds, Construct &Made) {
  const RowLayout::Kind How = R.oneIn(LongOdds) ? RowLayout::Long
                              : R.oneIn(6)      ? RowLayout::Sparse
                                                : RowLayout::Short;
  return {R, How, pickRowLength(R), Made};
}

/// As many teams as rows, or more, or fewer.
static std::string pickTeams(Random &R) {
  return R.pick({"rows + !rows", "rows + !rows", "rows + !rows", "rows + 3",
                 "rows / 3 + 1", R.constant(1),
                 R.constant(R.number({2, 7, 40}))});
}

/// Counts the teams in code outside the `distribute` loop.
static std::string countTeams(Random &R, const std::string &Teams,
                              Construct &Made) {
  const long Way = R.between(0, 3);
  if (Way < 2)
    addItem("long", "+", "team_count", Made);
  else
    addShared("long", "team_count", Made);
  Made.Items.back().Results = {
      text("serial || team_count == launches * (", Teams, ")")};
  if (Way == 3)
    return "__atomic_fetch_add(&team_count, 1, __ATOMIC_RELAXED);\n";
  return text(Way == 2 ? pragma("atomic") : "", "++team_count;\n");
}

/// Counts the teams that get a row, with a flag that each has a copy of.
static std::string countBusyTeams(const std::string &Teams, Construct &Made) {
  Made.Setup += "int is_idle = 1;\n";
  addItem("long", "+", "team_count", Made);
  Made.Items.back().Results = {
      text("serial || (team_count >= launches * !!rows && team_count <= "
           "launches * (",
           Teams, "))")};
  return "team_count += is_idle, is_idle = 0;\n";
}

std::string makeRows(Random &R, Construct &Made) {
  Made.Form = Shape::Rows;
  InnerLoops Loops;
  Loops.MaySplit = R.oneIn(4);
  const RowLayout Layout = chooseLayout(R, Loops.MaySplit ? 1 : 5, Made);
  Loops.Count = Loops.MaySplit ? 1 : R.number({1, 1, 2, 2, 3});
  const bool CountsTeams = !Loops.MaySplit && R.oneIn(8);
  const std::string Teams =
      CountsTeams || (!Loops.MaySplit && R.oneIn(2)) ? pickTeams(R) : "";
  std::string Clauses = Teams.empty() ? "" : text(" num_teams(", Teams, ")");
  if (R.oneIn(3)) {
    Loops.ThreadLimit = pickThreads(R);
    Clauses += text(" thread_limit(", R.constant(Loops.ThreadLimit), ")");
  }

  std::string Row = Layout.openRow(R);
  Row += makeRowBody(R, Layout, Loops, Made);
  // One team runs its rows in order.
  if ((Teams == "1" || Teams == "(1 + zero)") && !R.oneIn(3))
    Row +=
        text(total(6), " = known + (row ? ", total(6, "row - 1"), " : 0);\n");
  if (!CountsTeams)
    return text(openTeams(R, Clauses, "distribute", ""), Row, "}\n");

  if (R.oneIn(3)) {
    Row += countBusyTeams(Teams, Made);
    return text(
        openTeams(R, Clauses + " firstprivate(is_idle)", "distribute", ""), Row,
        "}\n");
  }
  const std::string Count = countTeams(R, Teams, Made);
  const std::string Loop = text(pragma("distribute"), Row, "}\n");
  return text(openTeams(R, Clauses, "", ""), "{\n",
              R.oneIn(2) ? Count + Loop : Loop + Count, "}\n");
}

std::string makeNested(Random &R, Construct &Made) {
  Made.Form = Shape::Rows;
  const RowLayout Layout = chooseLayout(R, 6, Made);
  InnerLoops Loops;
  Loops.How = R.oneIn(3) ? InnerLoops::Simd : InnerLoops::NestedParallel;
  Loops.Count = R.number({1, 1, 1, 2});
  Made.NestsParallelLoops = Loops.How == InnerLoops::NestedParallel;
  std::string Row = Layout.openRow(R);
  Row += makeRowBody(R, Layout, Loops, Made);
  Made.IsSimd = false;
  if (R.oneIn(3))
    Made.With = makeClauses(R, Made.itemBytes());
  return text(openCombined(R, Made), Row, "}\n");
}

} // namespace xteam::fuzz
