// The expressions that a body computes, and the variables that they read.

#include "Generator.h"

namespace xteam::fuzz {

std::string declareVariables(Random &R) {
  std::string Code;
  // The offsets spoil the arrays' alignment.
  for (const char *Array :
       {"bytes", "shorts", "ints", "floats", "doubles", "out_bytes",
        "out_shorts", "out_ints", "out_floats", "out_doubles", "rough_floats",
        "rough_doubles", "chain"})
    Code += text("auto *", Array, " = run.arrays.", Array, " + ",
                 R.oneIn(2) ? 0 : R.between(1, 17), ";\n");
  return text(
      Code,
      "int *alias = zero ? ints : out_ints, *counter = &run.arrays.counter;\n"
      "int *lock = &run.arrays.lock, *tickets = run.arrays.tickets;\n"
      "int *guarded = run.arrays.guarded, *zeros = run.arrays.zeros;\n"
      "int *offsets = run.arrays.offsets;\n"
      "double *totals = run.arrays.totals;\n"
      "constexpr int observed = 2;\n"
      "long *links = run.arrays.links, previous = -9;\n"
      "int factor = 3 + zero, last = -1, floor_value = 1 + zero;\n"
      "const int &floor = floor_value;\n"
      "unsigned far = run.far;\n"
      "int divisor = ",
      R.number({1, 2, 7, 7, 1000, 1000, 65537, -3}),
      " + zero, scale_value = 4 + zero;\n"
      "const int *scale = &scale_value, *absent = zero ? scale : nullptr;\n"
      "Pair pair = {{5, 6 + zero}}, mapped = {{7, 8 + zero}};\n"
      "const int *view = mapped.part + 1;\n");
}

/// Uses the address of a small input. `view` points into `mapped`.
static std::string makeAddressUse(Random &R) {
  const std::string A =
      R.pick({"scale", "scale", "pair.part", "mapped.part", "&floor"});
  const std::string B = R.pick({"scale", "absent", "pair.part", "view"});
  return R.pick({text("(", A, " ? *", A, " : 9)"),
                 text("(", B, " ? *", B, " : 9)"), text("or_else(", B, ", 9)"),
                 text("(", A, " == ", B, " ? 9 : *", A, ")"),
                 text("(*", A, " + (", A, " != absent))"),
                 text("(*", A, " + (uintptr_t(", A, ") > 99))"),
                 text("(*", A, " + is_null_apart(", A, "))"),
                 text("*(k % 3 ? ", A, " : view)"),
                 text("through_table(", A, ", scale, k)"),
                 "(mapped.part[0] + int(view - mapped.part))",
                 "(mapped.part[1] + (view > mapped.part))"});
}

std::string makeDivision(Random &R) {
  const std::string Dividend = R.pick(
      {"int(i)", "int(i)", "int(i)", "int(i)", "int(i)", "i", "unsigned(i)",
       "long(int(i))", "short(i)", "(int(k) - 50)", "(unsigned(k) - 50)"});
  const std::string Divisor = R.pick(
      {"divisor", "divisor", "divisor", "unsigned(divisor)", "long(divisor)"});
  return text("int(", Dividend, R.pick({" / ", " / ", " % "}), Divisor,
              R.pick({"", "", " / factor", " % factor"}), " % 101)");
}

std::string makeDetours(Random &R) {
  const long Length = R.number({500, 6000, 6000, 6000});
  std::string Term = "ints[k]";
  for (long Calls = R.number({3, 24, 24, 24}); Calls; --Calls)
    Term = text("detour<", Length, ">(", Term, ")");
  return Term;
}

std::string makeTerm(Random &R) {
  if (R.oneIn(8))
    return makeAddressUse(R);
  if (R.oneIn(12))
    return makeDivision(R);
  if (R.oneIn(150))
    return makeDetours(R);
  const std::string Array = R.pick({"shorts", "ints", "floats", "doubles"});
  // The index wraps around in a narrow type.
  const std::string Wrapped =
      R.pick({"uint8_t(k)", "128 + int8_t(k)", "uint16_t(k + 65500) % 60000",
              "unsigned(k) + unsigned(zero - 1) + 1L - (k ? 0 : 1L << 32)"});
  return R.pick({"bytes[k]", "bytes[k]", Array + "[k]", Array + "[k]",
                 text(Array, "[k] * ", R.pick({"ints[k]", "floats[k]"})),
                 text(Array, "[k + 1] - ", Array, "[k]"), Array + "[bytes[k]]",
                 Array + "[k / 2]", text(Array, "[", Wrapped, "]"),
                 "int(k % 97)", "scramble(k)", "scramble_apart(k)",
                 "__builtin_fabs(doubles[k])", "(ints[k] > 0 ? shorts[k] : 1)",
                 "factor * shorts[k]", "larger(floor, ints[k])",
                 "larger_apart(factor, ints[k] + 1)", "observed"});
}

} // namespace xteam::fuzz
