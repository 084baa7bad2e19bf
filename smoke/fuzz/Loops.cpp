// Loop headers, and what a body does besides reducing.

#include "Generator.h"

namespace xteam::fuzz {

namespace {

struct Header {
  std::string Text;
  /// From 0 up, in the order of the iterations.
  std::string Logical;
};

/// A loop of `Count` iterations over nonnegative values.
Header makeHeader(Random &R, const std::string &I, const std::string &Count,
                  bool IsPlain) {
  const std::string Type =
      R.pick({"int", "int", "int", "unsigned", "long", "long", "size_t"});
  const long First = IsPlain || R.oneIn(2) ? 0 : R.between(1, 9);
  const long Step = IsPlain || !R.oneIn(3) ? 1 : R.between(2, 3);
  const std::string Stride = Step == 1 ? "1" : R.constant(Step);
  const std::string Span = text(Type, "(", Count, ") * ", Step);

  if (!IsPlain && R.oneIn(4)) {
    // It stays above zero, so that an unsigned index cannot wrap.
    const std::string Top = text(Span, " + ", First + Step);
    return {text("for (", Type, " ", I, " = ", Top, "; ", I, " > ",
                 First + Step, "; ", I, " -= ", Stride, ")"),
            text("(", Top, " - ", I, ") / ", Step)};
  }
  std::string Test = text(I, " < ", First, " + ", Span);
  if (First && R.oneIn(3))
    Test = text(I, " <= ", First - 1, " + ", Span);
  else if (Step == 1 && R.oneIn(8))
    Test = text(I, " != ", First, " + ", Span);
  return {text("for (", Type, " ", I, " = ", First, "; ", Test, "; ",
               Step == 1 ? "++" + I : text(I, " += ", Stride), ")"),
          text("(", I, " - ", First, ") / ", Step)};
}

} // namespace

LoopNest makeLoopNest(Random &R) {
  if (!R.oneIn(3)) {
    const Header Only = makeHeader(R, "i", "n", R.oneIn(2));
    return {{Only.Text},
            text("const auto k = i; const long logical = ", Only.Logical, ";")};
  }
  std::vector<long> Extents = {R.number({1, 2, 5, 16, 37, 64, 150})};
  if (R.oneIn(3))
    Extents.push_back(R.between(1, 5));
  long Inner = 1;
  for (const long Extent : Extents)
    Inner *= Extent;

  const Header Outer = makeHeader(R, "i", text("n / ", Inner), R.oneIn(2));
  LoopNest Nest{{Outer.Text}, ""};
  std::string Logical = text("long(", Outer.Logical, ")");
  for (const long Extent : Extents) {
    const Header Next = makeHeader(R, text("j", Nest.Headers.size()),
                                   R.constant(Extent), R.oneIn(2));
    Nest.Headers.push_back(Next.Text);
    Logical = text("(", Logical, " * ", Extent, " + long(", Next.Logical, "))");
  }
  Nest.Indices = text("const long logical = ", Logical, "; const ",
                      R.pick({"int", "long"}), " k = logical;");
  return Nest;
}

std::string makeSideEffects(Random &R) {
  std::string Code;
  while (R.oneIn(2)) {
    const std::string Term = text("int(", makeTerm(R), ")");
    Code += R.pick({
        text("out_ints[k] = ", Term, ";"),
        text("out_doubles[k] += ", Term, ";"),
        text("out_bytes[k] = ", Term, ";"),
        text("if (", Term, " > 1) out_ints[k] += 3;"),
        // `alias` may or may not be `out_ints`.
        text("out_ints[k] = ", Term,
             "; alias[k] += 5; out_doubles[k] = out_ints[k];"),
        text("for (int r = 0; r < bytes[k] % 4; ++r) out_doubles[k] += ints[k "
             "+ r];"),
        text("if (", Term, " == 3) continue;"),
        text("{ int local[3] = {1, 2, 3}; local[bytes[k] % 3] = ", Term,
             "; out_ints[k] = local[k % 3]; }"),
        text("if (k % 50 == 0) __atomic_fetch_add(counter, 1, "
             "__ATOMIC_RELAXED);"),
    });
    Code += "\n";
  }
  return Code;
}

} // namespace xteam::fuzz
