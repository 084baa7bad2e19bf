#include "Figures.h"

#include <algorithm>
#include <functional>
#include <set>

using Filter = std::function<bool(const Case &)>;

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
                             const Filter &Counts) {
  double LogSum = 0, Lowest = INFINITY;
  int Count = 0;
  for (const Case &Each : All.Cases)
    if (double Speed = Each.speedOver(Contender);
        Counts(Each) && !std::isnan(Speed)) {
      LogSum += std::log(Speed);
      Lowest = std::min(Lowest, Speed);
      ++Count;
    }
  if (Count == 0)
    return "-";
  return fixed(std::exp(LogSum / Count), 2) + " (" + fixed(Lowest, 2) + ")";
}

static std::string meanCells(const Figures &All, const Filter &Counts) {
  std::string Cells;
  for (const char *Contender : {"cub", "cub-pinned", "stock", "floor"})
    Cells += ' ' + summarise(All, Contender, Counts) + " |";
  return Cells;
}

/// Null if no case that counts has both times.
static const Case *furthestBehind(const Figures &All,
                                  const std::string &Contender,
                                  const Filter &Counts) {
  const Case *Worst = nullptr;
  for (const Case &Each : All.Cases)
    if (double Speed = Each.speedOver(Contender);
        Counts(Each) && !std::isnan(Speed) &&
        (!Worst || Speed < Worst->speedOver(Contender)))
      Worst = &Each;
  return Worst;
}

static void writeMeans(const Figures &All, std::ostream &Out) {
  Out << "Xteam's speed over each of the others: geometric mean (lowest)\n\n"
         "| Cases | CUB | CUB, pinned | Stock | Floor |";
  writeRule(4, Out);
  auto Line = [&](const std::string &Name, const auto &Counts) {
    auto InMeans = [&](const Case &C) {
      return C.countsInMeans() && Counts(C);
    };
    Out << "| " << Name << " |" << meanCells(All, InMeans) << '\n';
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
  auto InSweep = [](const Case &C) {
    return C.isSweep() && !std::isnan(C.speedOver("floor"));
  };
  if (const Case *Worst = furthestBehind(All, "floor", InSweep))
    Out << "Of " << std::ranges::count_if(All.Cases, InSweep)
        << " sizes in the sweep, the furthest from the floor is "
        << Worst->Elements << " elements, at "
        << fixed(1 / Worst->speedOver("floor"), 2) << " times its time.\n";
}

/// Names the case in which Xteam is furthest behind the twin.
static std::string worstCase(const Figures &All, const Filter &Counts) {
  const Case *Worst = furthestBehind(All, "cub", Counts);
  return Worst ? Worst->Workload + " at " + powerOfTwo(Worst->Elements) : "-";
}

/// A case has no time if its result was wrong, or a smaller size was too slow.
static std::string numTimed(const Figures &All, const Filter &Counts) {
  std::set<std::string> Workloads;
  int Count = 0;
  for (const Case &Each : All.Cases)
    if (Counts(Each)) {
      Workloads.insert(Each.Workload);
      Count += Each.Times.contains("xteam");
    }
  return std::to_string(Count) + " of " +
         std::to_string(Workloads.size() * All.sizes().size());
}

static void writeKindMeans(const Figures &Kinds, std::ostream &Out) {
  Out << "The kinds. Xteam's speed over each of the others: geometric mean "
         "(lowest)\n\n"
         "| Kind | CUDA | CUDA, pinned | Stock | Floor | Worst against CUDA | "
         "Cases timed |";
  writeRule(6, Out);
  auto Line = [&](const std::string &Name, const Filter &Counts) {
    Out << "| " << Name << " |" << meanCells(Kinds, Counts) << ' '
        << worstCase(Kinds, Counts) << " | " << numTimed(Kinds, Counts)
        << " |\n";
  };
  std::set<std::string> Seen;
  for (const Case &Each : Kinds.Cases)
    if (Seen.insert(Each.Group).second)
      Line(Each.Group, [&](const Case &C) { return C.Group == Each.Group; });
  Line("all kinds", [](const Case &) { return true; });
  Out << '\n';
}

/// Twin is what the titles call the CUDA versions.
static void writeTimes(const Figures &All, const std::string &Twin,
                       std::ostream &Out) {
  writeGrid(
      All,
      "Microseconds: Xteam / " + Twin + " (Xteam's speed over " + Twin + "'s)",
      [](const Case &C) {
        return microseconds(C.time("xteam")) + " / " +
               microseconds(C.time("cub")) + " (" +
               fixed(C.speedOver("cub"), 2) + ")";
      },
      Out);
  writeGrid(
      All, "Microseconds: the floor / " + Twin + ", pinned / stock",
      [](const Case &C) {
        return microseconds(C.time("floor")) + " / " +
               microseconds(C.time("cub-pinned")) + " / " +
               microseconds(C.time("stock"));
      },
      Out);
}

void writeTable(const Figures &All, std::ostream &Out) {
  if (!All.Device.empty())
    Out << All.Device << ".\n\n";
  Figures Kinds, Rest;
  for (const Case &Each : All.Cases)
    (Each.isKind() ? Kinds : Rest).Cases.push_back(Each);
  if (!Rest.Cases.empty()) {
    writeMeans(Rest, Out);
    writeTimes(Rest, "CUB", Out);
  }
  if (!Kinds.Cases.empty()) {
    writeKindMeans(Kinds, Out);
    writeTimes(Kinds, "CUDA", Out);
  }
  writeSweep(All, Out);
}
