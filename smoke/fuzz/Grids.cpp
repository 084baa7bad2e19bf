// Collapsed nests over the interior of a grid in two or three dimensions, with
// stencils and updates in place.

#include "Forms.h"

namespace xteam::fuzz {

namespace {

/// The grid with its halo stays below this many elements.
constexpr long MostCells = 58000;

struct Axis {
  /// The counter. The host defines `<Name>_extent` and `<Name>_stride`.
  std::string Name;
  /// No run's extent is larger.
  long Extent;
  std::string Type, Header;
  /// The coordinate, which a descending counter may be one above.
  std::string Position;
};

/// Defines the grid. The first axis is contiguous, and one depends on `n`.
std::vector<Axis> makeAxes(Random &R, long Halo, bool IsWide, Construct &Made) {
  std::vector<Axis> Axes(R.oneIn(3) ? 3 : 2);
  // Wide blocks need rows of 24 vectors or more, all aligned alike.
  const long WideRow = IsWide ? R.number({102, 128, 131, 200, 260}) : 0;
  const size_t Free = R.between(WideRow ? 1 : 0, Axes.size() - 1);
  const long Padding =
      WideRow ? -(WideRow + 2 * Halo) & 7 : R.number({0, 0, 0, 1, 4});
  long Points = 1, Cells = 1;
  for (size_t A = 0; A < Axes.size(); ++A) {
    Axes[A].Name = text("xyz"[A]);
    if (A == Free)
      continue;
    Axes[A].Extent =
        A == 0 && WideRow ? WideRow
        : Axes.size() == 2 || (A == 0 && R.oneIn(3))
            ? R.number({1, 2, 3, 4, 7, 16, 31, 32, 33, 64, 100, 128, 130, 260})
            : R.number({1, 2, 3, 4, 5, 8, 12, 17});
    Points *= Axes[A].Extent;
    Cells *= Axes[A].Extent + 2 * Halo + Padding;
  }
  Axes[Free].Extent = std::clamp(MostCells / Cells - 2 * Halo - Padding, 1L,
                                 R.number({100, 240, 400, 400}));

  const bool IsConstant = R.oneIn(3);
  const auto Size = [&](long Value) {
    return IsConstant ? text(Value) : R.constant(Value);
  };
  const std::string Define = text("const ", R.pick({"int ", "int ", "long "}));
  Made.Setup += text(Define, "halo = ", Size(Halo), ";\n");
  std::string Stride = "1";
  for (size_t A = 0; A < Axes.size(); ++A) {
    const std::string &Name = Axes[A].Name;
    const long Extent = Axes[A].Extent;
    Made.Setup +=
        text(Define, Name, "_stride = ", Stride, ", ", Name, "_extent = ",
             A == Free ? text("least((n + ", Points - 1, ") / ", Points, ", ",
                              Extent, ")")
                       : Size(Extent),
             ";\n");
    Stride =
        text(Name, "_stride * (", IsConstant ? text(Extent) : Name + "_extent",
             " + 2 * halo + ", Padding, ")");
  }
  return Axes;
}

void makeLoop(Random &R, long Halo, bool DeclaresCounter, bool IsWide,
              Axis &A) {
  const long End = A.Extent + Halo;
  A.Type = IsWide        ? R.pick({"int", "long"})
           : !R.oneIn(6) ? pickCounterType(R)
           : End < 127   ? R.pick({"int8_t", "uint8_t", "short"})
           : End < 255   ? R.pick({"uint8_t", "short"})
                         : R.pick({"short", "uint16_t"});
  const std::string &X = A.Name;
  const std::string Low = text(A.Type, "(halo)"),
                    High = text(A.Type, "(halo + ", X, "_extent)");
  const bool Descends = !IsWide && R.oneIn(6);
  A.Position = Descends ? text("(", X, " - 1)") : X;
  A.Header = text("for (", DeclaresCounter ? A.Type + " " : "", X, " = ",
                  Descends ? text(High, "; ", X, " > ", Low, "; --")
                           : text(Low, "; ", X, " < ", High, "; ++"),
                  X, ")\n");
}

/// The weighted neighbours of `k`: along the axes, or in a whole box.
std::string sumNeighbours(Random &R, const std::string &Array,
                          const std::vector<Axis> &Axes, long Halo) {
  std::string Sum = text(R.number({-4, 1, 2}), " * ", Array, "[k]");
  const bool IsWeighted = R.oneIn(2), IsLopsided = R.oneIn(4);
  const auto Add = [&](const std::string &Offset) {
    if (!IsLopsided || R.oneIn(2))
      Sum += text(" + ", IsWeighted ? text(R.between(2, 5), " * ") : "", Array,
                  "[k", Offset, "]");
  };
  const long Radius = R.between(1, Halo);
  for (const Axis &A : Axes)
    for (long Distance = 1; Distance <= Radius; ++Distance)
      for (const char *Sign : {" - ", " + "})
        Add(text(Sign, Distance, " * ", A.Name, "_stride"));
  if (R.oneIn(3))
    for (const char *Across : {" - y_stride", " + y_stride"})
      for (const char *Along : {" - 1", " + 1"})
        Add(text(Across, Along));
  return Sum;
}

/// Reads one array and writes another. Returns code that defines `change`.
std::string makeStencil(Random &R, const std::vector<Axis> &Axes, long Halo) {
  const std::string Type = R.pick({"float", "float", "double", "short"});
  const std::string Array = Type + "s";
  const std::string Sum = sumNeighbours(R, Array, Axes, Halo);
  return text("const ", Type, " next = ",
              Type != "short" && R.oneIn(2) ? text(Type, "(0.25) * (", Sum, ")")
                                            : Sum,
              ";\nout_", Array, "[k] ", R.pick({"=", "=", "+="}),
              " next;\nconst auto change = next - ", Array, "[k];\n");
}

std::string updateInPlace(Random &R) {
  std::string Code = "out_floats[k] += factor * floats[k];\n";
  for (const char *Update :
       {"out_doubles[k] -= factor * doubles[k];\n",
        "out_shorts[k] += shorts[k];\n", "out_ints[k] += out_floats[k];\n"})
    if (R.oneIn(2))
      Code += Update;
  return Code + "const auto change = out_floats[k];\n";
}

std::string reduceChange(Random &R, Construct &Made) {
  if (R.oneIn(3)) {
    addItem(R.pick({"float", "double"}), "max", "residual", Made);
    return "if (change > residual) residual = change;\n";
  }
  addItem("double", "+", "residual", Made);
  return "residual += double(change) * change;\n";
}

/// Saves the last iteration's values, and returns their clause.
std::string keepLast(const std::vector<Axis> &Axes, bool HasCounters,
                     Construct &Made) {
  std::string Names = "last", Runs = "true";
  for (const Axis &A : Axes)
    Runs += text(" && ", A.Name, "_extent");
  // With no iteration, a lastprivate variable is undefined.
  Made.Results.push_back(Runs + " ? last : 0");
  if (HasCounters)
    for (const Axis &A : Axes) {
      Made.Setup += text(A.Type, " ", A.Name, " = 0;\n");
      Made.Results.push_back(text(Runs, " ? ", A.Name, " : 0"));
      Names += ", " + A.Name;
    }
  return text(" lastprivate(", Names, ")");
}

} // namespace

std::string makeGrid(Random &R, Construct &Made) {
  const long Halo = R.number({0, 1, 1, 1, 2});
  // Nearly every other choice would keep the nest from having wide blocks.
  const bool IsWide = R.oneIn(3);
  std::vector<Axis> Axes = makeAxes(R, Halo, IsWide, Made);
  const bool HasLast = !IsWide && R.oneIn(5);
  const bool KeepsCounters = HasLast && R.oneIn(2);
  const std::string Index =
      IsWide ? R.pick({"int", "long"})
             : R.pick({"int", "int", "long", "size_t", "unsigned"});
  std::string Body = text("const ", Index, " k = 0");
  for (Axis &A : Axes) {
    makeLoop(R, Halo, !KeepsCounters, IsWide, A);
    Body += text(" + ", Index, "(", A.Position, ") * ", A.Name, "_stride");
  }
  Body += ";\nconst auto i = x;\n";
  if (HasLast)
    Body += "last = k + ints[k];\n";
  Body += Halo && !R.oneIn(3) ? makeStencil(R, Axes, Halo) : updateInPlace(R);
  if (R.oneIn(2))
    Body += reduceChange(R, Made);
  Made.Form = !HasLast && R.oneIn(10) ? Shape::Loop : Shape::Grid;
  Made.IsSimd = Made.Form == Shape::Grid && R.oneIn(5);
  if (R.oneIn(IsWide ? 6 : 2))
    Body += makeWork(R, Made).Code;
  if (R.oneIn(4))
    Made.With = makeClauses(R, Made.itemBytes());
  Made.RegionLength = 16;

  // Half of the nests have the contiguous axis innermost.
  std::reverse(Axes.begin(), Axes.end());
  if (R.oneIn(2))
    std::swap(Axes.back(), Axes[R.between(0, Axes.size() - 2)]);
  if (Axes.size() == 3 && R.oneIn(4))
    std::swap(Axes[0], Axes[1]);
  std::string Loops;
  for (const Axis &A : Axes)
    Loops += A.Header;
  Loops += text("{\n", Body, "}\n");

  const std::string Collapse = text(
      " collapse(", !HasLast && !IsWide && R.oneIn(5) ? 2 : Axes.size(), ")");
  const Clauses &C = Made.With;
  const std::string Own =
      text(TargetMark, C.Teams, Collapse, " ", ReductionsMark);
  if (Made.Form == Shape::Loop)
    return pragma("target teams loop " + Own) + Loops;
  if (!HasLast)
    return openCombined(R, Made, Collapse) + Loops;
  return pragma(text("target teams distribute parallel for ",
                     Made.IsSimd ? "simd " : "", Own, C.Distribute, C.Parallel,
                     keepLast(Axes, KeepsCounters, Made))) +
         Loops;
}

} // namespace xteam::fuzz
