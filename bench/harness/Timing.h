// Times several functions against each other.

#ifndef XTEAM_BENCH_TIMING_H
#define XTEAM_BENCH_TIMING_H

#include <algorithm>
#include <chrono>
#include <functional>
#include <vector>

/// The median wall time of each function, in microseconds. They take turns, so
/// that a drift in the machine's speed reaches all alike. The first call of a
/// turn is not counted: it pays for the switch from the one before. A slow
/// function drops out once its counted calls alone have overrun the budget.
inline std::vector<double>
medianMicroseconds(const std::vector<std::function<void()>> &Functions,
                   std::chrono::milliseconds Budget) {
  using Clock = std::chrono::steady_clock;
  constexpr int FewestTurns = 2, CallsPerTurn = 4;
  using Microseconds = std::chrono::duration<double, std::micro>;
  Microseconds Limit = Budget + std::chrono::milliseconds(40);
  std::vector<std::vector<double>> Samples(Functions.size());
  std::vector<Microseconds> Spent(Functions.size());
  Clock::time_point Deadline = Clock::now() + Budget;
  for (int Turn = 0; Turn < FewestTurns || Clock::now() < Deadline; ++Turn)
    for (size_t I = 0; I < Functions.size(); ++I) {
      if (Spent[I] < Limit)
        Functions[I]();
      for (int Call = 0; Call < CallsPerTurn && Spent[I] < Limit; ++Call) {
        Clock::time_point Start = Clock::now();
        Functions[I]();
        Microseconds Time = Clock::now() - Start;
        Samples[I].push_back(Time.count());
        Spent[I] += Time;
      }
    }

  std::vector<double> Medians;
  for (std::vector<double> &Times : Samples) {
    std::sort(Times.begin(), Times.end());
    Medians.push_back(Times[Times.size() / 2]);
  }
  return Medians;
}

#endif
