// Two panels: the sweep's times, and each workload's speed over CUB's.

#include "Figures.h"

#include <algorithm>
#include <array>

namespace {

constexpr double Width = 1000, Top = 70, Bottom = 480;

/// Maps values to pixels on a logarithmic scale.
struct Axis {
  double Low, High, From, To;

  double operator()(double Value) const {
    return From + ((To - From) * std::log(std::clamp(Value, Low, High) / Low) /
                   std::log(High / Low));
  }
};

class Canvas {
public:
  explicit Canvas(std::ostream &Out) : Out(Out) {
    Out << "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 " << Width
        << ' ' << Bottom + 65
        << "' font-family='sans-serif' font-size='12'>\n"
           "<rect width='100%' height='100%' fill='white'/>\n";
  }
  Canvas(const Canvas &) = delete;
  Canvas &operator=(const Canvas &) = delete;
  ~Canvas() { Out << "</svg>\n"; }

  void text(double X, double Y, const std::string &Words,
            const char *Anchor = "middle", int Size = 12) {
    Out << "<text x='" << fixed(X, 1) << "' y='" << fixed(Y + 4, 1)
        << "' text-anchor='" << Anchor << "' font-size='" << Size
        << "' fill='#222'>" << Words << "</text>\n";
  }

  void line(const std::vector<std::array<double, 2>> &Points,
            const char *Colour, double Thickness = 1) {
    Out << "<polyline fill='none' stroke='" << Colour << "' stroke-width='"
        << Thickness << "' points='";
    for (auto [X, Y] : Points)
      Out << fixed(X, 1) << ',' << fixed(Y, 1) << ' ';
    Out << "'/>\n";
  }

  void dot(double X, double Y, const char *Colour) {
    Out << "<circle cx='" << fixed(X, 1) << "' cy='" << fixed(Y, 1)
        << "' r='4' fill='" << Colour << "' fill-opacity='0.85'/>\n";
  }

private:
  std::ostream &Out;
};

constexpr const char *GridColour = "#e4e4e4";

void drawSweep(const Figures &All, Canvas &Page) {
  Axis X = {1, 1 << 30, 60, 470}, Y = {4, 10000, Bottom, Top};
  Page.text(265, 18, "Sum of floats: microseconds (lower is faster)", "middle",
            15);
  for (long Size = 1; Size <= 1 << 30; Size <<= 5) {
    Page.line({{X(Size), Top}, {X(Size), Bottom}}, GridColour);
    Page.text(X(Size), Bottom + 14, powerOfTwo(Size));
  }
  Page.text(265, Bottom + 32, "elements");
  for (double Time : {5, 10, 30, 100, 300, 1000, 3000, 10000}) {
    Page.line({{X.From, Y(Time)}, {X.To, Y(Time)}}, GridColour);
    Page.text(X.From - 6, Y(Time), fixed(Time, 0), "end");
  }

  double Legend = 70;
  for (auto [Contender, Label, Colour] :
       {std::array{"stock", "stock OpenMP", "#b0447a"},
        {"cub", "CUB", "#e08a00"},
        {"floor", "floor", "#999"},
        {"xteam", "Xteam", "#0b63c5"}}) {
    std::vector<std::array<double, 2>> Points;
    for (const Case &Each : All.Cases)
      if (Each.isSweep() && !std::isnan(Each.time(Contender)))
        Points.push_back({X(Each.Elements), Y(Each.time(Contender))});
    if (Points.empty())
      continue;
    Page.line(Points, Colour, 2);
    Page.line({{Legend, 48}, {Legend + 18, 48}}, Colour, 3);
    Page.text(Legend + 23, 48, Label, "start");
    Legend += 50 + (7 * std::string(Label).size());
  }
}

void drawSpeeds(const Figures &All, Canvas &Page) {
  constexpr std::array Colours = {"#e08a00", "#2a9d63", "#0b63c5", "#222"};
  Axis X = {0.5, 4, 620, Width - 20};
  Page.text(770, 18, "Xteam's speed over CUB's (right is faster)", "middle",
            15);
  for (double Speed : {0.5, 1.0, 1.5, 2.0, 3.0, 4.0}) {
    Page.line({{X(Speed), Top}, {X(Speed), Bottom}},
              Speed == 1 ? "#555" : GridColour);
    Page.text(X(Speed), Bottom + 14, fixed(Speed, 1) + "x");
  }

  std::vector<std::string> Names;
  for (const Case &Each : All.Cases)
    if (Each.countsInMeans() && std::ranges::count(Names, Each.Workload) == 0)
      Names.push_back(Each.Workload);
  auto Y = [&](const std::string &Name) {
    double Position = std::ranges::find(Names, Name) - Names.begin();
    return Top + ((Bottom - Top) * (Position + 0.5) / Names.size());
  };
  for (const std::string &Name : Names) {
    Page.line({{X.From, Y(Name)}, {X.To, Y(Name)}}, GridColour, 0.5);
    Page.text(X.From - 8, Y(Name), Name, "end");
  }

  std::vector<long> Sizes = All.sizes();
  for (size_t I = 0; I < Sizes.size(); ++I) {
    const char *Colour = Colours[I % Colours.size()];
    Page.dot(X.From + 10 + (70.0 * I), 48, Colour);
    Page.text(X.From + 19 + (70.0 * I), 48, powerOfTwo(Sizes[I]), "start");
    for (const Case &Each : All.Cases)
      if (Each.countsInMeans() && Each.Elements == Sizes[I] &&
          !std::isnan(Each.speedOver("cub")))
        Page.dot(X(Each.speedOver("cub")), Y(Each.Workload), Colour);
  }
}

} // namespace

void writePlot(const Figures &All, std::ostream &Out) {
  Canvas Page(Out);
  drawSweep(All, Page);
  drawSpeeds(All, Page);
  Page.text(Width / 2, Bottom + 53, All.Device);
}
