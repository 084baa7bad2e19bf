// Finds the fastest launches of one loop by timing them.

#ifndef XTEAM_TUNE_SEARCH_H
#define XTEAM_TUNE_SEARCH_H

#include "Loops.h"
#include "Strategy.h"

#include <optional>

namespace xteam::tune {

struct Ranking {
  /// The fastest launch, then the fastest for kernels that cannot run it.
  std::vector<host::LaunchShape> Shapes;
  double Microseconds = 0;
};

/// Runs the loop once. Nothing if the plugin did not fuse its kernel.
std::optional<abi::KernelPlan> planOf(const SampleLoop &Loop, void *Memory);

Ranking search(const SampleLoop &Loop, const abi::KernelPlan &Plan,
               void *Memory, long TripCount, uint32_t ComputeUnits);

} // namespace xteam::tune

#endif
