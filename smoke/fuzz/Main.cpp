// xteam-fuzz-generate SEED [KERNEL]: prints a program of random reductions,
// each with a serial twin. With KERNEL, it prints only that one of them.

#include "Generator.h"

#include <charconv>
#include <cstring>
#include <iostream>

using namespace xteam::fuzz;

static constexpr unsigned long KernelsPerProgram = 12;

static void replace(std::string &Code, const char *Mark,
                    const std::string &By) {
  for (size_t At; (At = Code.find(Mark)) != std::string::npos;)
    Code.replace(At, std::strlen(Mark), By);
}

/// Pointers into the arrays, at offsets that spoil their alignment.
static std::string declarePointers(Random &R) {
  std::string Code;
  for (const char *Array : {"bytes", "shorts", "ints", "floats", "doubles",
                            "out_bytes", "out_ints", "out_doubles"})
    Code += text("auto *", Array, " = run.arrays.", Array, " + ",
                 R.oneIn(2) ? 0 : R.between(1, 17), ";\n");
  return Code + "int *alias = zero ? ints : out_ints, *counter = "
                "&run.arrays.counter;\n"
                "int factor = 3 + zero, last = -1, floor_value = 1 + zero;\n"
                "const int &floor = floor_value;\n";
}

/// Prints two functions, and returns the statement that compares them.
static std::string printKernel(Random &R, unsigned long Number) {
  std::string Setup = declarePointers(R), Reductions, Maps, Updates, Saves;
  long Bytes = 0;
  for (long Count = R.number({0, 1, 1, 1, 1, 2, 2, 3, 5}); Count; --Count) {
    const Item I = makeItem(R, text("x", Count));
    Setup += I.Declaration + "\n";
    Reductions += text(" reduction(", I.Clause, ")");
    Maps += text(" map(tofrom : ", I.Mapped, ")");
    Updates += I.Update + "\n";
    Saves += text("run.save(", I.Variable, ");\n");
    Bytes += I.Bytes;
  }
  const LoopNest Nest = makeLoopNest(R);
  Construct Around = makeConstruct(R, Nest, Bytes);
  std::string Body = makeSideEffects(R) + Updates;
  Body += Updates.empty() ? "out_ints[k] += ints[k];\n" : makeSideEffects(R);

  // Before a `teams` directive, only the map clause keeps the result.
  const bool IsSplit =
      Around.Before.find("omp target teams") == std::string::npos;
  const bool IsResident = !Maps.empty() && R.oneIn(6);
  const bool HasLast = Around.TakesLastprivate && R.oneIn(8);
  if (HasLast)
    Body = "last = k + ints[k];\n" + Body;
  replace(Around.Before, ReductionsMark, Reductions);
  replace(Around.Before, LastprivateMark,
          HasLast ? R.pick({"lastprivate(last)", "lastprivate(last) map(last)"})
                  : "");
  replace(Around.Before, MapsMark, IsSplit || R.oneIn(3) ? Maps : "");
  if (IsResident) {
    Around.Before =
        text("#pragma omp target data", Maps, "\n{\n", Around.Before);
    Around.After += "}\n";
  }

  std::string Serial;
  for (const std::string &Header : Nest.Headers)
    Serial += Header + "\n";
  const auto Print = [&](const char *Kind, const std::string &Before,
                         const std::string &Observed,
                         const std::string &After) {
    std::cout << "\nstatic void " << Kind << Number
              << "(Run &run, long n, int zero) {\n"
              << Setup << Before << "{\n"
              << Nest.Indices << "\nconst int observed = " << Observed << ";\n"
              << Body << "}\n"
              << After
              << Saves
              // With no iteration, a lastprivate variable is undefined.
              << "run.save(n < 750 ? 0 : last);\n}\n";
  };
  Print("offloaded", Around.Before, Around.Observed, Around.After);
  Print("serial", Serial, Around.Modelled, "");

  const long Most = Around.MaxIterations;
  const long Small = R.between(0, 70), Middle = R.between(70, Most / 8);
  return text("compare(\"kernel ", Number, "\", offloaded", Number, ", serial",
              Number, ", ", (1 + Bytes / 16) * 20000 / Most, ", {", Small, ", ",
              Middle, ", ", R.between(Most / 2, Most), "});\n");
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
  std::string Comparisons;
  for (unsigned long Number = 0; Number < KernelsPerProgram; ++Number) {
    Random R(Seed * KernelsPerProgram + Number);
    if (Count == 2 || Number == Only)
      Comparisons += printKernel(R, Number);
  }
  std::cout << "\nint main() {\n" << Comparisons << "return finish();\n}\n";
}
