// The measured times, as read back from the harness's output.

#ifndef XTEAM_BENCH_FIGURES_H
#define XTEAM_BENCH_FIGURES_H

#include <cmath>
#include <istream>
#include <map>
#include <ostream>
#include <string>
#include <vector>

/// One workload at one size.
struct Case {
  std::string Group, Workload;
  long Elements = 0;
  /// Microseconds by contender.
  std::map<std::string, double> Times;

  /// NaN if it was not measured.
  double time(const std::string &Contender) const {
    auto Found = Times.find(Contender);
    return Found == Times.end() ? NAN : Found->second;
  }
  /// How many times as fast as the contender Xteam is.
  double speedOver(const std::string &Contender) const {
    return time(Contender) / time("xteam");
  }
  bool isSweep() const { return Group == "sweep"; }
  /// The kinds have a section and means of their own.
  bool isKind() const { return Group.starts_with("kind-"); }
  bool countsInMeans() const {
    return !isSweep() && !isKind() && Group != "other";
  }
};

struct Figures {
  std::string Device;
  /// In the order of measurement.
  std::vector<Case> Cases;

  /// Those of the table, in rising order.
  std::vector<long> sizes() const;
};

Figures readFigures(std::istream &In);
void writeTable(const Figures &All, std::ostream &Out);
void writePlot(const Figures &All, std::ostream &Out);

std::string fixed(double Value, int Decimals);
std::string powerOfTwo(long Value);

#endif
