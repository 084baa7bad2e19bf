#include "Figures.h"

#include <functional>

static std::string microseconds(double Time) {
  return fixed(Time, Time < 100 ? 1 : 0);
}

static void writeRule(size_t Columns, std::ostream &Out) {
  Out << "\n|---|";
  for (size_t I = 0; I < Columns; ++I)
    Out << "---:|";
  Out << '\n';
}

/// One line for each workload, and one column for each size.
static void writeGrid(const Figures &All, const std::string &Title,
                      const std::function<std::string(const Case &)> &Cell,
                      std::ostream &Out) {
  std::vector<std::string> Names;
  std::map<std::string, std::map<long, std::string>> Cells;
  for (const Case &Each : All.Cases) {
    if (Each.isSweep())
      continue;
    if (!Cells.contains(Each.Workload))
      Names.push_back(Each.Workload);
    Cells[Each.Workload][Each.Elements] = Cell(Each);
  }

  Out << Title << "\n\n| Workload |";
  for (long Size : All.sizes())
    Out << ' ' << powerOfTwo(Size) << " |";
  writeRule(All.sizes().size(), Out);
  for (const std::string &Name : Names) {
    Out << "| " << Name << " |";
    for (long Size : All.sizes())
      Out << ' ' << Cells[Name].try_emplace(Size, "-").first->second << " |";
    Out << '\n';
  }
  Out << '\n';
}

/// The geometric mean of Xteam's speed over the contender's, and the lowest.
static std::string summarise(const Figures &All, const std::string &Contender,
                             const std::function<bool(const Case &)> &Counts) {
  double LogSum = 0, Lowest = INFINITY;
  int Count = 0;
  for (const Case &Each : All.Cases)
    if (double Speed = Each.speedOver(Contender);
        Each.countsInMeans() && Counts(Each) && !std::isnan(Speed)) {
      LogSum += std::log(Speed);
      Lowest = std::min(Lowest, Speed);
      ++Count;
    }
  if (Count == 0)
    return "-";
  return fixed(std::exp(LogSum / Count), 2) + " (" + fixed(Lowest, 2) + ")";
}

static void writeMeans(const Figures &All, std::ostream &Out) {
  Out << "Xteam's speed over each of the others: geometric mean (lowest)\n\n"
         "| Cases | CUB | CUB, pinned | Stock | Floor |";
  writeRule(4, Out);
  auto Line = [&](const std::string &Name, const auto &Counts) {
    Out << "| " << Name << " |";
    for (const char *Contender : {"cub", "cub-pinned", "stock", "floor"})
      Out << ' ' << summarise(All, Contender, Counts) << " |";
    Out << '\n';
  };
  Line("all", [](const Case &) { return true; });
  for (long Size : All.sizes())
    Line(powerOfTwo(Size), [&](const Case &C) { return C.Elements == Size; });
  Line("scalar, up to 2^20", [](const Case &C) {
    return C.Group == "scalar" && C.Elements <= 1L << 20;
  });
  Out << '\n';
}

static void writeSweep(const Figures &All, std::ostream &Out) {
  const Case *Worst = nullptr;
  int Count = 0;
  for (const Case &Each : All.Cases)
    if (Each.isSweep() && !std::isnan(Each.speedOver("floor"))) {
      ++Count;
      if (!Worst || Each.speedOver("floor") < Worst->speedOver("floor"))
        Worst = &Each;
    }
  if (Worst)
    Out << "Of " << Count
        << " sizes in the sweep, the furthest from the floor is "
        << Worst->Elements << " elements, at "
        << fixed(1 / Worst->speedOver("floor"), 2) << " times its time.\n";
}

void writeTable(const Figures &All, std::ostream &Out) {
  if (!All.Device.empty())
    Out << All.Device << ".\n\n";
  writeMeans(All, Out);
  writeGrid(
      All, "Microseconds: Xteam / CUB (Xteam's speed over CUB's)",
      [](const Case &C) {
        return microseconds(C.time("xteam")) + " / " +
               microseconds(C.time("cub")) + " (" +
               fixed(C.speedOver("cub"), 2) + ")";
      },
      Out);
  writeGrid(
      All, "Microseconds: the floor / CUB, pinned / stock",
      [](const Case &C) {
        return microseconds(C.time("floor")) + " / " +
               microseconds(C.time("cub-pinned")) + " / " +
               microseconds(C.time("stock"));
      },
      Out);
  writeSweep(All, Out);
}
