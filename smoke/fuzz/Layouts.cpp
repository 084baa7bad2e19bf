// How many rows there are, where they start, and the loops over them.

#include "Forms.h"

namespace xteam::fuzz {

long pickRowLength(Random &R) {
  return R.number({1, 4, 8, 12, 32, 32, 64, 96, 128, 128, 256, 384, 1024}) +
         R.number({0, 0, 0, -1, 1, 2, 3});
}

RowLayout::RowLayout(Random &R, Kind How, long Length, Construct &Made)
    : How(How), IndexType(R.pick({"int", "int", "long"})) {
  const std::string Define = text("const ", IndexType, " ");
  // The last short row may end past `n`.
  Made.MaxIterations = isLong() ? 56000 : 16000;
  if (How == Sparse) {
    Made.Setup += text(Define, "rows = least(rows_within(offsets, n), ",
                       RegionsMark, ");\n");
    return;
  }
  const std::string Pitch = text("pitch = width + ", R.number({0, 0, 0, 1, 3}));
  if (How == Short)
    Made.Setup += text(
        Define,
        "width = ", R.oneIn(3) ? text(Length, " + n % 4") : R.constant(Length),
        ", ", Pitch, ", rows = least((n + pitch) / (pitch + 1), ", RegionsMark,
        ");\n");
  else
    // Up to three rows can have the 16,384 elements that teams share.
    Made.Setup +=
        text(Define, "rows = ",
             How == Single ? "1" : R.constant(R.number({1, 1, 2, 2, 3, 4})),
             ", width = n / rows, ", Pitch, ";\n");
}

std::string RowLayout::openRow(Random &R) const {
  const std::string Type = pickCounterType(R);
  const std::string Open = How == Single ? "{\nconst int i = 0;\n"
                                         : text("for (", Type, " i = 0; i < ",
                                                Type, "(rows); ++i) {\n");
  return text(
      Open, "const ", IndexType, " row = i, ",
      How == Sparse
          ? "first = offsets[row], length = offsets[row + 1] - first"
          : text("first = row * pitch, length = ",
                 R.oneIn(8) ? "width - width * (row % 3) / 2" : "width"),
      ";\n");
}

std::string RowLayout::openElement(Random &R) const {
  const std::string Type = pickCounterType(R);
  const std::string Index = text("const ", IndexType, " k = first + j;\n");
  if (R.oneIn(10))
    return text("for (", IndexType, " j = length - 1; j >= 0; --j) {\n", Index);
  if (R.oneIn(How == Sparse ? 2 : 4))
    return text("for (", Type, " k = first; k < ", Type, "(",
                How == Sparse ? "offsets[row + 1]" : "first + length",
                "); ++k) {\nconst ", IndexType, " j = k - first;\n");
  return text("for (", Type, " j = 0; j < ", Type, "(length); ++j) {\n", Index);
}

} // namespace xteam::fuzz
