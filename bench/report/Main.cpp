// Turns the harness's output into a Markdown table or an SVG plot.

#include "Figures.h"

#include <algorithm>
#include <iomanip>
#include <iostream>
#include <set>
#include <sstream>

std::string fixed(double Value, int Decimals) {
  if (std::isnan(Value))
    return "-";
  std::ostringstream Text;
  Text << std::fixed << std::setprecision(Decimals) << Value;
  return Text.str();
}

std::string powerOfTwo(long Value) { return "2^" + fixed(std::log2(Value), 0); }

std::vector<long> Figures::sizes() const {
  std::set<long> Sizes;
  for (const Case &Each : Cases)
    if (!Each.isSweep())
      Sizes.insert(Each.Elements);
  return {Sizes.begin(), Sizes.end()};
}

Figures readFigures(std::istream &In) {
  Figures All;
  for (std::string Line; std::getline(In, Line);) {
    if (Line.starts_with("# ")) {
      All.Device = Line.substr(2);
      continue;
    }
    Case Read;
    std::string Contender;
    double Time = 0;
    if (!(std::istringstream(Line) >> Read.Group >> Read.Workload >>
          Read.Elements >> Contender >> Time))
      continue;
    auto Known = std::find_if(All.Cases.begin(), All.Cases.end(), [&](Case &C) {
      return C.Group == Read.Group && C.Workload == Read.Workload &&
             C.Elements == Read.Elements;
    });
    if (Known == All.Cases.end())
      Known = All.Cases.insert(Known, Read);
    Known->Times[Contender] = Time;
  }
  return All;
}

int main(int Count, char **Words) {
  std::string Form = Count == 2 ? Words[1] : "";
  if (Form != "table" && Form != "plot") {
    std::cerr << "usage: report table|plot <figures.tsv\n";
    return 2;
  }
  (Form == "table" ? writeTable : writePlot)(readFigures(std::cin), std::cout);
}
