// xteam-fuzz-generate SEED [KERNEL]: prints a program of random reductions,
// each with a serial twin. With KERNEL, it prints only that one of them.

#include "Forms.h"

#include <algorithm>
#include <charconv>
#include <cstring>
#include <iostream>

using namespace xteam::fuzz;

static constexpr unsigned long KernelsPerProgram = 12;

/// The serial twin has no directives.
static std::string makeFunction(const std::string &Name, std::string Code,
                                bool IsSerial) {
  std::string Function =
      text("\nstatic void ", Name, "(Run &run, long n, int zero) {\n",
           "constexpr bool serial = ", IsSerial, ";\n");
  Code = replaced(Code, StartMark, IsSerial ? "far" : "0");
  std::istringstream Lines(
      replaced(Code, IsSerial ? TwinMark : KernelMark, ""));
  for (std::string Line; std::getline(Lines, Line);)
    if (!Line.starts_with(IsSerial ? KernelMark : TwinMark) &&
        (!IsSerial || !(mentions(Line, "#pragma") || mentions(Line, "FUSED"))))
      Function += Line + "\n";
  return Function + "}\n";
}

static std::string makeRegion(Random &R, const Launch &Host, Construct &Made) {
  using Form = std::string (*)(Random &, Construct &);
  static constexpr Form Forms[] = {
      makeRows,   makeRows,    makeRows,        makeNested,
      makeNested, makeNoTeams, makeBlock,       makeBlock,
      makeGrid,   makeGrid,    makeOrderedSums, makeOrderedSums};
  const size_t Choice = R.between(0, 19);
  if (Choice < std::size(Forms) && !Host.overlaps())
    return Forms[Choice](R, Made);
  return makeGeneral(R, Host, !R.oneIn(12), Made);
}

/// The limits and refusals that follow from what the region's code holds.
static void applyLimits(const Launch &Host, const std::string &Region,
                        Construct &Made) {
  if (mentions(Region, "detour<6000>"))
    Made.limitIterations(500);
  // The sum of all launches must stay exact in a float.
  if (Host.overlaps())
    Made.limitIterations(10000);
  Made.MustFuse = mustFuse(Made, Region);
}

/// Each row, and each chunk of a loop that is not fused, sets up and merges all
/// items in every thread, which can take the simulator seconds.
static long mostRegions(const Construct &Made) {
  return 4 + 30000 / (Made.itemBytes() + 200);
}

static long mostIterations(const Construct &Made) {
  const bool HasManyRegions =
      Made.Form == Shape::Rows || !Made.With.Distribute.empty();
  if (!Made.RegionLength ||
      (Made.MustFuse && (Made.itemBytes() < 100 || !HasManyRegions)))
    return Made.MaxIterations;
  return std::min(Made.MaxIterations, mostRegions(Made) * Made.RegionLength);
}

/// The kernel's entry in the harness's table.
static std::string makeEntry(Random &R, unsigned long Number,
                             const Construct &Made) {
  const long Most = mostIterations(Made);
  const long Small = R.between(0, std::min(70L, Most));
  const long Middle = R.between(Small, Small + Most / 8);
  const long Large = R.between(Most / 2, Most);
  const long Weight = (1 + Made.itemBytes() / 16) * 20000 / Made.MaxIterations;
  return text("{", Number, ", offloaded", Number, ", serial", Number, ", ",
              std::max(Weight, 1L), ", {", Small, ", ", Middle, ", ", Large,
              "}, Callers::",
              R.oneIn(5) ? R.pick({"threads", "teams", "tasks"}) : "one",
              "},\n");
}

namespace {
struct Kernel {
  /// The kernel and its twin.
  std::string Functions;
  std::string Entry;
  bool MustFuse;
};
} // namespace

static Kernel makeKernel(Random &R, unsigned long Number) {
  const Launch Host(R);
  Construct Made;
  std::string Region = makeRegion(R, Host, Made);
  applyLimits(Host, Region, Made);

  std::string Setup = declareVariables(R) + Made.Setup, Reductions, Saves;
  for (const Item &I : Made.Items) {
    Setup += I.Declaration + "\n";
    if (!I.Clause.empty())
      Reductions += text(" reduction(", I.Clause, ")");
    for (const std::string &Result : I.Results)
      Saves += text("save(run, ", Result, ");\n");
  }
  for (const std::string &Result : Made.Results)
    Saves += text("save(run, ", Result, ");\n");

  Region = text(Made.MustFuse ? "" : "// MAYBE FUSED\n",
                replaced(Region, ReductionsMark, Reductions));
  const bool RegionsAreCheap = Made.MustFuse && Made.itemBytes() < 100;
  const std::string Code =
      replaced(Setup + Host.wrap(R, Region, Made.Items) + Saves, RegionsMark,
               RegionsAreCheap ? "most_rows" : text(mostRegions(Made)));
  return {makeFunction(text("offloaded", Number),
                       replaced(Code, "@observed", Made.Observed), false) +
              makeFunction(text("serial", Number),
                           replaced(Code, "@observed", Made.Modelled), true),
          makeEntry(R, Number, Made), Made.MustFuse};
}

static bool parse(const char *Text, unsigned long &Value) {
  const char *End = Text + std::strlen(Text);
  const auto [Stop, Error] = std::from_chars(Text, End, Value);
  return Error == std::errc() && Stop == End;
}

int main(int Count, char **Arguments) {
  unsigned long Seed = 0, Only = 0;
  if (Count < 2 || Count > 3 || !parse(Arguments[1], Seed) ||
      (Count == 3 &&
       (!parse(Arguments[2], Only) || Only >= KernelsPerProgram))) {
    std::cerr << "usage: xteam-fuzz-generate SEED [KERNEL], where KERNEL < "
              << KernelsPerProgram << "\n";
    return 2;
  }
  // A kernel without a remark passes its "MAYBE FUSED" on to the next one, so
  // those that must be fused come first.
  std::string Certain, Uncertain, Table;
  int Fused = 0;
  for (unsigned long Number = 0; Number < KernelsPerProgram; ++Number) {
    if (Count == 3 && Number != Only)
      continue;
    Random R(Seed * KernelsPerProgram + Number);
    const Kernel Made = makeKernel(R, Number);
    (Made.MustFuse ? Certain : Uncertain) += Made.Functions;
    Table += Made.Entry;
    Fused += Made.MustFuse;
  }
  std::cout << "#include \"harness.hpp\"\n"
            << Certain << Uncertain << "\n// FUSED: " << Fused
            << "\nint main(int count, char **arguments) {\n"
            << "const Kernel kernels[] = {\n"
            << Table << "};\n"
            << "for (const Kernel &kernel : kernels)\n"
            << "if (count < 2 || atoi(arguments[1]) == kernel.number)\n"
            << "failures += compare(kernel, FUZZ_PLAIN);\n"
            << "return finish();\n}\n";
}
