// A serial floating-point sum in each row. Its additions are rounded, so only
// the program's own order gives the twin's bits.

#include "Forms.h"

namespace xteam::fuzz {

/// Any product here is exact, so contracting it changes nothing.
static std::string makeAddition(Random &R, const std::string &Type,
                                const std::string &Sum) {
  const std::string Array =
      text("rough_", R.oneIn(6) ? R.pick({"float", "double"}) : Type, "s");
  const std::string Own = Array + "[k]";
  const std::string Value =
      R.pick({Own, Own, Own, text(Own, " * ", Own),
              text(Own, " * ", Array, "[j]"), text(Own, " * ", Array, "[j]"),
              text(Own, " * ", Array, "[bytes[k]]"), Own + " * shorts[k]",
              // The rows are the columns of a matrix.
              text(Array, "[(j * rows + row) % 20000]")});
  const std::string Addition =
      R.pick({text(Sum, " += ", Value), text(Sum, " += ", Value),
              text(Sum, " = ", Value, " + ", Sum), text(Sum, " -= ", Value)});
  if (!R.oneIn(4))
    return Addition + ";\n";
  return text("if (",
              R.pick({Own + " > 0", "ints[k] > 0", "j != row", "j % 3",
                      // The sum decides what joins it.
                      Sum + " < 1000"}),
              ") ", Addition, ";\n");
}

static std::string makeSums(Random &R, const RowLayout &Layout) {
  std::string Before, Body, After;
  for (long Number = R.oneIn(4); Number >= 0; --Number) {
    const std::string Type = R.pick({"float", "double"});
    const std::string Sum = text("sum", Number);
    Before += text(
        Type, " ", Sum, " = ",
        R.pick({"0", "0", "0", "-0.0", "rough_floats[row]", total(Number)}),
        ";\n");
    Body += makeAddition(R, Type, Sum);
    if (R.oneIn(10))
      Body += makeAddition(R, Type, Sum);
    After += text(total(Number), " = ", Sum, ";\n");
  }
  if (R.oneIn(6)) {
    Before += "int count = 0;\n";
    Body += "count += ints[k] > 0;\n";
    After += total(2) + " = count;\n";
  }
  if (R.oneIn(8))
    Body += R.pick({"out_floats[k] = sum0;\n", "out_shorts[k] += shorts[k];\n",
                    "if (bytes[k] == 7) break;\n"});
  return text(Before, Layout.openElement(R), Body, "}\n", After);
}

std::string makeOrderedSums(Random &R, Construct &Made) {
  const long Length = R.oneIn(5) ? R.between(0, 3000) : pickRowLength(R);
  const RowLayout Layout(R, R.oneIn(3) ? RowLayout::Sparse : RowLayout::Short,
                         Length, Made);
  std::string Row = Layout.openRow(R);
  Row += makeSums(R, Layout);
  if (R.oneIn(3)) {
    addItem("double", "max", "largest", Made);
    Row += "if (sum0 > largest) largest = sum0;\n";
  }
  Made.IsSimd = R.oneIn(8);
  if (R.oneIn(3))
    Row += "const auto k = row;\n" + makeWork(R, Made).Code;
  if (R.oneIn(4))
    Made.With = makeClauses(R, Made.itemBytes());
  return text(openCombined(R, Made), Row, "}\n");
}

} // namespace xteam::fuzz
