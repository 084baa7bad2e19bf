// xteam-fuzz-generate SEED [KERNEL]: prints a program of random reductions,
// each with a serial twin. With KERNEL, it prints only that one of them.

#include "Generator.h"

#include <algorithm>
#include <charconv>
#include <cstring>
#include <iostream>

using namespace xteam::fuzz;

static constexpr unsigned long KernelsPerProgram = 12;

/// Prints a function. The serial twin has no directives.
static void printFunction(const std::string &Name, const std::string &Code,
                          bool IsSerial) {
  std::cout << "\nstatic void " << Name << "(Run &run, long n, int zero) {\n"
            << "constexpr bool serial = " << IsSerial << ";\n";
  std::istringstream Lines(replaced(Code, StartMark, IsSerial ? "far" : "0"));
  for (std::string Line; std::getline(Lines, Line);)
    if (!IsSerial || !(mentions(Line, "#pragma") || mentions(Line, "FUSED")))
      std::cout << Line << "\n";
  std::cout << "}\n";
}

static std::string makeBody(Random &R, const LoopNest &Nest, const Launch &Host,
                            const std::vector<Item> &Items, Construct &Around) {
  std::string Body;
  if (Nest.IsFar)
    Body +=
        text("out_ints[k] = ", makeDivision(R), " + ", makeDivision(R), ";\n");
  const auto AddSideEffects = [&] {
    if (!Host.overlaps() && !Nest.IsFar)
      Body += makeSideEffects(R, Around);
  };
  AddSideEffects();
  for (const Item &I : Items)
    Body += I.Update + "\n";
  if (Items.empty())
    Body += "out_ints[k] += ints[k];\n";
  else
    AddSideEffects();
  return Body;
}

/// Whether the address of a team's variable may reach code that the compiler
/// does not look into, which it then takes for a write.
static bool mayWriteToTeam(const Construct &Around, const std::string &Body) {
  const std::string Code = Around.RowStart + Body;
  bool Escapes =
      mentions(Code, "larger_apart(") || mentions(Code, "add_apart(two");
  for (const char *Use : {"is_null_apart(", "uintptr_t(", "through_table("})
    for (const char *Address : {"pair", "&floor"})
      Escapes |= mentions(Code, text(Use, Address));
  return Around.Form == Shape::Rows && Escapes;
}

/// Each row, and each chunk of a loop that is not fused, sets up and merges all
/// items in every thread, which can take the simulator seconds.
static long mostIterations(const Construct &Around, const LoopNest &Nest,
                           long ItemBytes) {
  const bool HasRows = Around.Form == Shape::Rows;
  if (Around.MustFuse &&
      (ItemBytes < 100 || (!HasRows && Around.With.Distribute.empty())))
    return Around.MaxIterations;
  const long Regions = 4 + 30000 / (ItemBytes + 200);
  return std::min(Around.MaxIterations,
                  Regions * (HasRows ? Nest.Loops.back().Length : 16));
}

namespace {
struct Printed {
  /// Its entry in the harness's table.
  std::string Entry;
  bool MustFuse;
};
} // namespace

/// Prints a kernel and its twin.
static Printed printKernel(Random &R, unsigned long Number) {
  const Launch Host(R);
  const LoopNest Nest = makeLoopNest(R, Host);
  std::vector<Item> Items;
  long Bytes = 0;
  for (long Count = Host.overlaps() ? R.between(1, 2)
                    : Nest.IsFar
                        ? R.between(0, 1)
                        : R.number({0, 0, 1, 1, 1, 1, 1, 1, 1, 2, 2, 2, 3, 5});
       Count; --Count) {
    Items.push_back((Host.overlaps() || Nest.IsFar ? makeScalar : makeItem)(
        R, text("x", Count)));
    Bytes += Items.back().Bytes;
  }
  Construct Around = makeConstruct(R, Nest, Host, Bytes);
  const bool HasLast = Around.TakesLastprivate && R.oneIn(6);
  const std::string Body =
      text(Around.BodyStart, HasLast ? "last = k + ints[k];\n" : "",
           makeBody(R, Nest, Host, Items, Around));
  Items.insert(Items.end(), Around.Items.begin(), Around.Items.end());

  std::string Setup = declareVariables(R), Reductions, Saves;
  for (const Item &I : Items) {
    Setup += I.Declaration + "\n";
    Reductions += text(" reduction(", I.Clause, ")");
    for (const std::string &Result : I.Results)
      Saves += text("save(run, ", Result, ");\n");
  }
  // With no iteration, a lastprivate variable is undefined.
  if (HasLast)
    Saves += "save(run, n < 750 ? 0 : last);\n";

  const bool HasLargeFrame = mentions(Body, "detour<6000>");
  if (HasLargeFrame)
    Around.MaxIterations = std::min(Around.MaxIterations, 500L);
  // The sum of all launches must stay exact in a float.
  if (Host.overlaps())
    Around.MaxIterations = std::min(Around.MaxIterations, 10000L);
  // Items are on the stack three times for each reduction, of which rows have
  // two, and a team's variables have a limit.
  const bool MayFillStack =
      Around.Form != Shape::Grid &&
      (HasLargeFrame || Bytes > (Around.Form == Shape::Rows ? 5000 : 10000));
  Around.MustFuse &= !MayFillStack && !mayWriteToTeam(Around, Body);
  const bool Distributes = Around.Form != Shape::Team;
  std::string Region =
      text(Distributes && !Around.MustFuse ? "// MAYBE FUSED\n" : "",
           Around.Before, "{\n", Nest.Indices,
           "\nconst int observed = @observed;\n", Body, "}\n", Around.After);
  Region = replaced(Region, ReductionsMark, Reductions);
  Region = replaced(
      Region, LastprivateMark,
      HasLast ? R.pick({"lastprivate(last)", "lastprivate(last) map(last)"})
              : "");
  Region = replaced(Region, SlackMark,
                    mentions(Around.RowStart, "slack") ? " + slack" : "");
  const std::string Code = Setup + Host.wrap(R, Region, Items) + Saves;
  printFunction(text("offloaded", Number),
                replaced(Code, "@observed", Around.Observed), false);
  printFunction(text("serial", Number),
                replaced(Code, "@observed", Around.Modelled), true);

  const long Most = mostIterations(Around, Nest, Bytes);
  const long Small = R.between(0, std::min(70L, Most));
  const long Middle = R.between(Small, Small + Most / 8);
  const long Large = R.between(Most / 2, Most);
  return {text("{", Number, ", offloaded", Number, ", serial", Number, ", ",
               (1 + Bytes / 16) * 20000 / Around.MaxIterations, ", {", Small,
               ", ", Middle, ", ", Large, "}, Callers::",
               R.oneIn(5) ? R.pick({"threads", "teams", "tasks"}) : "one",
               "},\n"),
          Distributes && Around.MustFuse};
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
  std::cout << "#include \"harness.hpp\"\n";
  std::string Table;
  int Fused = 0;
  for (unsigned long Number = 0; Number < KernelsPerProgram; ++Number) {
    if (Count == 3 && Number != Only)
      continue;
    Random R(Seed * KernelsPerProgram + Number);
    const Printed Kernel = printKernel(R, Number);
    Table += Kernel.Entry;
    Fused += Kernel.MustFuse;
  }
  std::cout << "\n// FUSED: " << Fused
            << "\nint main(int count, char **arguments) {\n"
            << "const Kernel kernels[] = {\n"
            << Table << "};\n"
            << "for (const Kernel &kernel : kernels)\n"
            << "if (count < 2 || atoi(arguments[1]) == kernel.number)\n"
            << "failures += compare(kernel, FUZZ_PLAIN);\n"
            << "return finish();\n}\n";
}
