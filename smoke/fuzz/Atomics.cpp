// Atomic updates in place of a reduction clause, and programs that can tell the
// two apart.

#include "Generator.h"

namespace xteam::fuzz {

namespace {

/// A mapped array of four elements, and a second pointer to it that the
/// compiler cannot tell from any other.
Item makeCells(const std::string &Type, const std::string &Name,
               const std::string &Initial) {
  return {text(Type, " ", Name, "_cells[4] = {", Initial, ", ", Initial, ", ",
               Initial, ", ", Initial, "}, *", Name, " = ", Name, "_cells, *",
               Name, "_other = ", Name, " + zero;"),
          "",
          Name + "[0 : 4]",
          "",
          {Name + "_cells"},
          0};
}

std::string atomic(const std::string &Clauses, const std::string &Statement) {
  return text("\n", pragma("atomic" + Clauses), Statement, "\n");
}

std::string pickType(Random &R) {
  return R.pick({"int", "int", "unsigned", "long", "float", "double"});
}

std::string pickOperator(Random &R, const std::string &Type) {
  if (Type != "float" && Type != "double" && R.oneIn(3))
    return R.pick({"&", "|", "^"});
  return R.pick({"+", "+", "+", "+", "-", "<", ">"});
}

/// The operators `<` and `>` stand for the minimum and the maximum.
std::string update(Random &R, const std::string &Type,
                   const std::string &Operator, const std::string &X) {
  const std::string Term = text("int(", makeTerm(R), ")");
  const std::string Order =
      R.pick({"", "", "", "", "", " relaxed", " seq_cst"});
  const auto With = [&](const std::string &Value, const std::string &Update) {
    return text("{ const ", Type, " v = ", Value, ";", Update, "}");
  };
  if (Operator == "<" || Operator == ">") {
    const std::string Beats =
        R.pick({text("v ", Operator, " ", X),
                text(X, Operator == "<" ? " > v" : " < v")});
    // Ties everywhere would hide a lost iteration.
    return With(Term + " + int(k * 7919 % 10007) - 5000",
                atomic(" compare" + Order,
                       R.pick({text("if (", Beats, ") { ", X, " = v; }"),
                               text(X, " = ", Beats, " ? v : ", X, ";")})));
  }
  const std::string Value =
      Operator == "&" || Operator == "|"
          ? text(Operator == "&" ? "~" : "",
                 "(uint64_t(k % 509 == ", R.between(0, 60), ") << k % 64)")
          : Term;
  std::string Statement =
      R.pick({text(X, " ", Operator, "= v;"), text(X, " ", Operator, "= v;"),
              text(X, " = ", X, " ", Operator, " v;")});
  if ((Operator == "+" || Operator == "-") && R.oneIn(5))
    Statement = text(Operator, Operator, X, ";");
  return With(Value, atomic(R.pick({"", " update"}) + Order, Statement));
}

/// Nothing but the final value shows.
Item makeUnobserved(Random &R, const std::string &Name) {
  const std::string Type = pickType(R);
  const std::string Operator = pickOperator(R, Type);
  const std::string Initial =
      Operator == "&" ? text(Type, "(-1)") : text(R.between(0, 9));
  const auto Update = [&](const std::string &X) {
    return update(R, Type, Operator, X);
  };
  Item Made = makeCells(Type, Name, Initial);
  switch (R.between(0, 7)) {
  case 0:
    Made.Update = Update(text(Name, "[", R.pick({"k", "bytes[k]"}), " % 4]"));
    break;
  case 1:
    // The two addresses may be one.
    Made.Update = Update(Name + "[0]");
    Made.Update += Update(Name + R.pick({"[1]", "_other[0]", "_other[2]"}));
    break;
  case 2:
  case 3:
    Made.Update = Update(Name + R.pick({"[0]", "[3]", "[zero]", "[factor]"}));
    break;
  default:
    Made = {text(Type, " ", Name, " = ", Initial, ";"),
            "",
            Name,
            Update(Name),
            {Name},
            0};
  }
  if (R.oneIn(4))
    Made.Update = text("if (", makeTerm(R), " > 0) { ", Made.Update, " }");
  else if (R.oneIn(6))
    Made.Update = text("for (int r = 0, at = k; r < ints[at] - 4; ++r) { const "
                       "int k = at + r; ",
                       Made.Update, " }");
  return Made;
}

Item makeObserved(Random &R, const std::string &Name) {
  const std::string Type = pickType(R);
  Item Made = makeCells(Type, Name, "3");
  switch (R.between(0, 2)) {
  case 0:
    // In any order, the iterations draw the same set of tickets.
    Made.Update = text(
        "{ ", Type, " ticket;",
        atomic(" capture", R.pick({text("ticket = ", Name, "[0]++;"),
                                   text("{ ", Name, "[0] += 2; ticket = ", Name,
                                        "[0]; }")})),
        "const int v = int(ticket) % 7;", atomic("", Name + "[1] += v;"), "}");
    break;
  case 1:
    // No other iteration touches the location.
    Made.Update = text("if (k == ", R.number({0, 1, 3, 33}), ") {",
                       atomic("", Name + "[0] += ints[k] + 9;"), Name,
                       "[1] = ", Name, "_other[0]; }");
    break;
  default:
    Made.Declaration +=
        text(" ", Type, " *", Name, "_null = zero ? ", Name, " : nullptr;");
    Made.Update =
        text("if (", R.pick({Name + "_null", "ints[k] > 100", "zero"}), ") ",
             update(R, Type, pickOperator(R, Type), Name + "_null[0]"));
    Made.Update += update(R, Type, "+", Name + "[0]");
  }
  return Made;
}

} // namespace

Item makeAtomic(Random &R, const std::string &Name, bool IsShared) {
  const bool IsObserved = !IsShared && R.oneIn(4);
  return IsObserved ? makeObserved(R, Name) : makeUnobserved(R, Name);
}

void watchRunningTotal(Random &R, Construct &Made) {
  Clauses &C = Made.With;
  C = {text(" num_teams(", R.constant(1), ")"), "", ""};
  if (Made.Form == Shape::Team || R.oneIn(2))
    C.Parallel = R.pick(
        {text(" num_threads(", R.constant(1), ")"), " if(parallel : zero)"});
  else
    C.Teams += text(" thread_limit(", R.constant(1), ")");
  Made.Items.push_back(
      makeCells(R.pick({"int", "long", "double"}), "running", "0"));
  Made.BodyStart = atomic("", "running[0] += ints[k];") +
                   "chain[logical] = running_other[0];\n";
  Made.MaxIterations = 3000;
}

} // namespace xteam::fuzz
