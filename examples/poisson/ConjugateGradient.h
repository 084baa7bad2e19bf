// The method, apart from the device that holds its vectors.

#ifndef XTEAM_EXAMPLES_CONJUGATEGRADIENT_H
#define XTEAM_EXAMPLES_CONJUGATEGRADIENT_H

#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>

struct Options {
  /// Unknowns along each edge of the cube.
  int Side = 64;
  int MaxIterations = 10000;

  Options(int Count, char **Words) {
    // The largest cube whose points, with their ghosts, an int can number.
    constexpr int MaxSide = 1288;
    if (Count > 3 || (Count > 1 && !read(Words[1], MaxSide, Side)) ||
        (Count > 2 && !read(Words[2], 1000000, MaxIterations))) {
      std::fprintf(stderr, "usage: %s [SIDE, 1 to %d [ITERATIONS]]\n", Words[0],
                   MaxSide);
      std::exit(2);
    }
  }

private:
  static bool read(const char *Word, long Most, int &Value) {
    char *End = nullptr;
    long Number = std::strtol(Word, &End, 10);
    Value = static_cast<int>(Number);
    return *End == '\0' && Number >= 1 && Number <= Most;
  }
};

/// Solves A x = b from x = 0. Returns whether the residual, computed afresh
/// from x, confirms the one that the iteration kept.
template <typename System>
bool solve(System &Vectors, int MaxIterations, bool Prints) {
  using Clock = std::chrono::steady_clock;
  constexpr double Tolerance = 1e-8;
  const double First = Vectors.start();
  auto Relative = [&](double Squared) { return std::sqrt(Squared / First); };

  double Squared = First;
  int Done = 0;
  Clock::time_point Start;
  while (Done < MaxIterations && Relative(Squared) > Tolerance) {
    double Next = Vectors.advance(Squared / Vectors.applyToDirection());
    Vectors.turn(Next / Squared);
    Squared = Next;
    // The first iteration also loads the kernels.
    if (++Done == 1)
      Start = Clock::now();
    if (Prints && (Done & (Done - 1)) == 0)
      std::printf("iteration %5d  residual %.3e\n", Done, Relative(Squared));
  }
  std::chrono::duration<double, std::micro> Time = Clock::now() - Start;

  double Checked = Relative(Vectors.trueResidual());
  bool Agrees = std::abs(Checked - Relative(Squared)) < Tolerance / 10;
  if (!Prints)
    return Agrees;
  std::printf("%s after %d iterations: residual %.3e, recomputed %.3e: %s\n",
              Relative(Squared) <= Tolerance ? "converged" : "stopped", Done,
              Relative(Squared), Checked, Agrees ? "ok" : "WRONG");
  if (Done > 1)
    std::printf("%.1f us per iteration\n", Time.count() / (Done - 1));
  return Agrees;
}

#endif
