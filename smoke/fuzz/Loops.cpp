// Loop headers.

#include "Generator.h"

namespace xteam::fuzz {

/// A first value from which the counter soon changes its sign in some type.
static long edgeOf(Random &R, const std::string &Type) {
  const long Edge = Type == "int"        ? 0
                    : Type == "unsigned" ? 1L << 31
                    : Type == "long"     ? R.number({0, 1L << 31, 1L << 32})
                                         : R.number({1L << 31, 1L << 32});
  return Edge - R.between(1, 60);
}

std::string pickCounterType(Random &R) {
  return R.pick({"int", "int", "int", "unsigned", "long", "long", "size_t"});
}

/// A loop of `Count` iterations. Its counter stays nonnegative and small,
/// unless it starts at an edge.
static Loop makeLoop(Random &R, const std::string &I, const std::string &Count,
                     bool StartsAtEdge) {
  const bool IsPlain = !StartsAtEdge && R.oneIn(2);
  const std::string Type = pickCounterType(R);
  const long First = StartsAtEdge            ? edgeOf(R, Type)
                     : IsPlain || R.oneIn(2) ? 0
                                             : R.between(1, 9);
  const long Step = IsPlain || !R.oneIn(3) ? 1 : R.between(2, 3);
  const std::string Stride = Step == 1 ? "1" : R.constant(Step);
  const std::string Span = text(Type, "(", Count, ") * ", Step);
  const auto Past = [&](long Offset) {
    return text(Type, "(", First + Offset, ")");
  };

  if (!IsPlain && R.oneIn(4)) {
    // It stays above `First`, so that an unsigned counter cannot wrap.
    const std::string Top = text(Span, " + ", Past(Step));
    return {text("for (", Type, " ", I, " = ", Top, "; ", I, " > ", Past(Step),
                 "; ", I, " -= ", Stride, ")"),
            text("(", Top, " - ", I, ") / ", Step)};
  }
  std::string Test = text(I, " < ", Past(0), " + ", Span);
  if (First && R.oneIn(3))
    Test = text(I, " <= ", Past(-1), " + ", Span);
  else if (Step == 1 && R.oneIn(8))
    Test = text(I, " != ", Past(0), " + ", Span);
  return {text("for (", Type, " ", I, " = ", Past(0), "; ", Test, "; ",
               Step == 1 ? "++" + I : text(I, " += ", Stride), ")"),
          text("(", I, " - ", Past(0), ") / ", Step)};
}

/// The compiler numbers iterations from zero, so only a loop that long takes
/// that number past 2^31.
static LoopNest makeFarLoop(Random &R) {
  const std::string Type = R.pick({"unsigned", "unsigned", "unsigned", "long"});
  return {{{text("for (", Type, " i = ", StartMark, "; i < far + ", Type,
                 "(n); ++i)"),
            "i - far"}},
          "if (i < far) continue;\n"
          "const long logical = i - far, k = logical;",
          true};
}

std::string LoopNest::logical(size_t Depth) const {
  const std::string Own = text("long(", Loops[Depth - 1].Logical, ")");
  return Depth == 1 ? Own
                    : text("(", logical(Depth - 1), " * ",
                           Loops[Depth - 1].Length, " + ", Own, ")");
}

LoopNest makeLoopNest(Random &R, const Launch &Host) {
  if (R.oneIn(20) && !Host.overlaps())
    return makeFarLoop(R);
  std::vector<long> Lengths;
  if (R.between(0, 4) < 2) {
    Lengths = {R.number({1, 2, 5, 16, 37, 64, 150})};
    if (R.oneIn(4))
      Lengths.push_back(R.between(1, 5));
  }
  long Inner = 1;
  for (const long Length : Lengths)
    Inner *= Length;

  const bool StartsAtEdge = R.oneIn(6);
  LoopNest Nest;
  Nest.Loops = {
      makeLoop(R, "i", Inner == 1 ? "n" : text("n / ", Inner), StartsAtEdge)};
  for (const long Length : Lengths) {
    const size_t Depth = Nest.Loops.size();
    Nest.Loops.push_back(makeLoop(
        R, text("j", Depth),
        R.constant(Length) + (Depth == Lengths.size() ? SlackMark : ""),
        R.oneIn(12)));
    Nest.Loops.back().Length = Length;
  }
  Nest.Indices =
      text("const long logical = ", Nest.logical(Nest.Loops.size()), "; const ",
           Lengths.empty() && !StartsAtEdge
               ? "auto k = i;"
               : R.pick({"int", "long"}) + " k = logical;");
  return Nest;
}

} // namespace xteam::fuzz
