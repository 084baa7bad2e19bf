// Reduction items, and the many ways to spell their updates.

#include "Generator.h"

namespace xteam::fuzz {

std::string makeTerm(Random &R) {
  const std::string Array = R.pick({"shorts", "ints", "floats", "doubles"});
  return R.pick({"bytes[k]", "bytes[k]", Array + "[k]", Array + "[k]",
                 text(Array, "[k] * ", R.pick({"ints[k]", "floats[k]"})),
                 text(Array, "[k + 1] - ", Array, "[k]"), Array + "[bytes[k]]",
                 Array + "[k / 2]", "int(k % 97)", "scramble(k)",
                 "scramble_apart(k)", "__builtin_fabs(doubles[k])",
                 "(ints[k] > 0 ? shorts[k] : 1)", "factor * shorts[k]",
                 "larger(floor, ints[k])", "larger_apart(factor, ints[k] + 1)",
                 "observed"});
}

namespace {

struct Scalar {
  std::string Type, Operator;
  long Bytes;

  explicit Scalar(Random &R) {
    Bytes = R.number({1, 2, 4, 4, 4, 8, 8, 8});
    if (Bytes >= 4 && R.oneIn(2)) {
      Type = Bytes == 4 ? "float" : "double";
      Operator = R.pick({"+", "+", "+", "min", "max", "*", "-"});
    } else {
      Type = Bytes == 1 && R.oneIn(3)
                 ? "bool"
                 : text(R.pick({"int", "uint"}), 8 * Bytes, "_t");
      Operator = Type == "bool" ? R.pick({"&&", "||", "^"})
                                : R.pick({"+", "+", "+", "+", "min", "max", "*",
                                          "&", "|", "^", "&&", "||"});
    }
  }

  std::string initial(Random &R) const {
    if (Operator == "&&" || Operator == "||" || Type == "bool")
      return Operator == "&&" ? "1" : "0";
    return Operator == "&" ? text(Type, "(-1)") : text(R.between(1, 9));
  }

  std::string update(Random &R, const std::string &X) const {
    const std::string Term = makeTerm(R);
    // A negative real has no unsigned value.
    const std::string Value = Type[0] == 'u' ? text(Type, "(long(", Term, "))")
                              : Type == "int8_t"
                                  ? text(Type, "(int(", Term, "))")
                                  : text(Type, "(", Term, ")");
    const std::string Rare = text("(k % 509 == ", R.between(0, 60), ")");
    if (Operator == "min" || Operator == "max") {
      const std::string Beats = text("v", Operator == "min" ? " < " : " > ", X);
      // Ties everywhere would hide a lost iteration.
      const std::string Spread =
          Bytes < 4 ? "" : text(" + ", Type, "(k * 7919 % 10007)");
      return text("{ const ", Type, " v = ", Value, Spread, "; ",
                  R.pick({text("if (", Beats, ") ", X, " = v;"),
                          text(X, " = ", Beats, " ? v : ", X, ";")}),
                  " }");
    }
    if (Operator == "&&" || Operator == "||") {
      const std::string Test = Operator == "&&" ? "!" + Rare : Rare;
      return R.pick({text(X, " = ", X, " ", Operator, " ", Test, ";"),
                     text("if ", Rare, " ", X, " = ", Operator == "||", ";")});
    }
    std::string Operand = Value;
    if (Operator == "*")
      Operand =
          text(Type, "(", Value, " > 2 ? ",
               Type == "uint32_t" || Type == "uint64_t" ? 3 : -1, " : 1)");
    else if (Operator == "|" || Operator == "&")
      Operand =
          text(Operator == "&" ? "~" : "", "(uint64_t", Rare, " << k % 64)");
    if (Operator == "+" && R.oneIn(4))
      return R.pick({text("++", X, ";"), text(X, " -= ", Operand, ";"),
                     text("add_to(", X, ", ", Operand, ");"),
                     text("add_apart(", X, ", ", Operand, ");"),
                     text(X, " = ", Operand, " + ", X, ";"),
                     // This reads the private copy, to no effect.
                     text("if (double(", X, ") < 1e30) ++", X, ";")});
    return R.pick({text(X, " ", Operator, "= ", Operand, ";"),
                   text(X, " = ", X, " ", Operator, " ", Operand, ";")});
  }
};

Item makeScalar(Random &R, const std::string &Name) {
  const Scalar S(R);
  std::string Update = S.update(R, Name);
  if (R.oneIn(5))
    Update += " " + S.update(R, Name);
  return {text(S.Type, " ", Name, " = ", S.initial(R), ";"),
          text(S.Operator, " : ", Name),
          Name,
          Name,
          Update,
          S.Bytes};
}

Item makeArray(Random &R, const std::string &Name) {
  const Scalar S(R);
  const long Length =
      R.number({1, 2, 3, 4, 7, 8, 16, 32, 33, 100, 256, 256, 1500});
  const long First = R.oneIn(2) ? 0 : R.between(1, 5);
  std::string Declaration =
      text(S.Type, " ", Name, "[", First + Length, "]; for (auto &e : ", Name,
           ") e = ", S.initial(R), ";");
  std::string Base = Name;
  if (R.oneIn(2)) {
    Base = Name + "_pointer";
    Declaration += text(" auto *", Base, " = ", Name, ";");
  }
  const std::string Section = Base == Name && !First && R.oneIn(2)
                                  ? Name
                                  : text(Base, "[", First, " : ", Length, "]");
  const auto At = [&](const std::string &Index) {
    return text(Base, "[", First, " + ", Index, "]");
  };

  std::string Update;
  if (Length <= 33 && R.oneIn(2)) {
    // Each element sees other data, as in column sums.
    Update =
        text("for (int c = 0, row = k; c < ", Length, "; ++c) { const int k = ",
             R.pick({"row + c", text("row % 1500 * ", Length, " + c")}), "; ",
             S.update(R, At("c")), " }");
  } else {
    Update = S.update(
        R,
        At(R.pick({text("bytes[k] % ", Length), text("k % ", Length),
                   text("(bytes[k] * 31 + k) % ", Length), text(Length - 1)})));
    if (R.oneIn(5))
      Update += " " + S.update(R, At("0"));
  }
  return {Declaration, text(S.Operator, " : ", Section),
          Name,        Section,
          Update,      S.Bytes * Length};
}

Item makeRecord(Random &R, const std::string &Name) {
  const std::string Term = makeTerm(R);
  const auto Make = [&](const std::string &Type, const char *Initial,
                        const char *Operator, const std::string &Update) {
    return Item{text(Type, " ", Name, " = ", Initial, ";"),
                text(Operator, " : ", Name),
                Name,
                Name,
                Name + Update,
                32};
  };
  switch (R.between(0, 2)) {
  case 0:
    return Make("Lowest", "{3, -1}", "lowest",
                text(".keep({float(", Term, "), int(k)});"));
  case 1:
    return Make(R.pick({"float _Complex", "double _Complex"}), "{1, 2}", "+",
                text(" += (float _Complex){float(", Term, "), floats[k]};"));
  default:
    return Make(R.pick({"Bytes3", "Shorts5", "Floats4", "Doubles9"}),
                "{{1, 2}}", "add",
                R.pick({text(".part[k % 3] += int(", Term, ");"),
                        ".add({{1, 2, 3}});"}));
  }
}

} // namespace

Item makeItem(Random &R, const std::string &Name) {
  const long Kind = R.between(0, 9);
  Item Made = Kind < 6   ? makeScalar(R, Name)
              : Kind < 8 ? makeArray(R, Name)
                         : makeRecord(R, Name);
  if (R.oneIn(5))
    Made.Update = text("if (", makeTerm(R), " > 0) { ", Made.Update, " }");
  return Made;
}

} // namespace xteam::fuzz
