// Reduction items, and the many ways to spell their updates.

#include "Generator.h"

namespace xteam::fuzz {

namespace {

/// The type and operator of a scalar, or of an array's elements.
struct Scalar {
  std::string Type, Operator;
  /// The name in the clause. harness.hpp declares minima and maxima of its own.
  std::string Identifier;
  /// A zero or an infinity that the operands hold, if any.
  std::string Special;
  /// Whether every operand is `Special`.
  bool IsAllSpecial = false;
  long Bytes;

  Scalar(Random &R, int SpecialOdds) {
    if (R.oneIn(SpecialOdds)) {
      chooseSpecial(R);
      return;
    }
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
    Identifier = Operator;
  }

  void chooseSpecial(Random &R) {
    Bytes = R.number({4, 8});
    Type = Bytes == 4 ? "float" : "double";
    Identifier = Operator =
        R.pick({"+", "*", "min", "min", "min", "max", "max", "max"});
    Special = R.pick({"-0.0", "-0.0", "0.0", "infinity", "-infinity"});
    if (!isExtreme())
      return;
    const bool IsMax = Operator == "max";
    if (R.oneIn(8)) {
      IsAllSpecial = true;
      Special = IsMax ? "-infinity" : "infinity";
      Identifier += R.pick({"", "_from_infinity"});
    } else if (!R.oneIn(5)) {
      Identifier += R.pick({"_from_zero", "_from_zero", "_from_zero",
                            "_from_zero", "_from_infinity", "_from_seven"});
      // The other zero ties with the initial value.
      if (mentions(Identifier, "zero"))
        Special = IsMax ? "-0.0" : "0.0";
    }
  }

  bool isExtreme() const { return Operator == "min" || Operator == "max"; }

  /// `Value`, except in some iterations.
  std::string withSpecial(Random &R, const std::string &Value) const {
    if (Special.empty())
      return Value;
    const long Period = mentions(Special, "infinity") ? 509 : 13;
    return text(Type, "(",
                IsAllSpecial ? "k >= zero"
                             : text("k % ", Period, " == ", R.between(0, 12)),
                " ? ", Special, " : ", Value, ")");
  }

  /// The order of combination decides the sign of any other zero.
  std::vector<std::string> results(const std::string &X) const {
    if (!Special.empty() && Operator == "*")
      return {X, text("signs_of(", X, ")")};
    return {X};
  }

  std::string initial(Random &R) const {
    if (IsAllSpecial)
      return Special;
    // No private copy may start beyond the original.
    if (mentions(Identifier, "_from_"))
      return text(R.between(1, 9) * (Operator == "max" ? 1 : -1));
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
    if (isExtreme()) {
      const bool TakesTies = R.oneIn(5) == Special.empty();
      const std::string Beats =
          text("v", Operator == "min" ? " <" : " >", TakesTies ? "= " : " ", X);
      // Ties everywhere would hide a lost iteration.
      const std::string Spread =
          Bytes < 4 ? ""
                    : text(Identifier == "min_from_zero" ? " - " : " + ", Type,
                           "(k * 7919 % 10007)");
      std::string Keep = R.pick({text("if (", Beats, ") ", X, " = v;"),
                                 text(X, " = ", Beats, " ? v : ", X, ";")});
      if (!Special.empty() && R.oneIn(10))
        Keep =
            text(X, " = __builtin_elementwise_", Operator, "num(", X, ", v);");
      return text("{ const ", Type, " v = ", withSpecial(R, Value + Spread),
                  "; ", Keep, " }");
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
    Operand = withSpecial(R, Operand);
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

Item makeArray(Random &R, const std::string &Name) {
  const Scalar S(R, 3);
  // Bins encode their values, so special ones matter most in long arrays.
  const long Length =
      !S.Special.empty() && !R.oneIn(4)
          ? R.number({40, 200})
          : R.number({1, 2, 3, 4, 7, 8, 16, 32, 33, 150, 256, 256, 1500});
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
  return {Declaration,     text(S.Identifier, " : ", Section),
          Section,         Update,
          S.results(Name), S.Bytes * Length};
}

Item makeRecord(Random &R, const std::string &Name) {
  const std::string Term = makeTerm(R);
  const auto Make = [&](const std::string &Type, const char *Initial,
                        const char *Operator, const std::string &Update) {
    return Item{text(Type, " ", Name, " = ", Initial, ";"),
                text(Operator, " : ", Name),
                Name,
                Name + Update,
                {Name},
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

/// Makes the update depend on a true fact about the address of the private copy
/// or of the original.
void useAddress(Random &R, const std::string &Name, Item &Made) {
  const size_t Bracket = Made.Mapped.find(" : ");
  const std::string Own = text("&", Bracket == std::string::npos
                                        ? Made.Mapped
                                        : Made.Mapped.substr(0, Bracket) + "]");
  const std::string Original = Name + "_original";
  Made.Declaration +=
      text(" const auto *", Original, " = (const char *)", Own, ";");
  Made.Update = text(
      "if (",
      R.pick({Original, text(Original, " != (const char *)scale"),
              text("uintptr_t(", Original, ") > 99"),
              text("!is_null_apart(", Original, ")"),
              text("(const void *)", Own, " != scale"),
              text("uintptr_t(", Own, ") % alignof(decltype(*", Own, ")) == 0"),
              text("!is_null_apart(", Own, ")")}),
      ") { ", Made.Update, " }");
}

} // namespace

Item makeScalar(Random &R, const std::string &Name) {
  const Scalar S(R, 5);
  std::string Update = S.update(R, Name);
  if (R.oneIn(5))
    Update += " " + S.update(R, Name);
  return {text(S.Type, " ", Name, " = ", S.initial(R), ";"),
          text(S.Identifier, " : ", Name),
          Name,
          Update,
          S.results(Name),
          S.Bytes};
}

Item makeItem(Random &R, const std::string &Name) {
  const long Kind = R.between(0, 10);
  Item Made = Kind < 6   ? makeScalar(R, Name)
              : Kind < 9 ? makeArray(R, Name)
                         : makeRecord(R, Name);
  if (R.oneIn(5))
    Made.Update = text("if (", makeTerm(R), " > 0) { ", Made.Update, " }");
  if (R.oneIn(10))
    useAddress(R, Name, Made);
  return Made;
}

} // namespace xteam::fuzz
