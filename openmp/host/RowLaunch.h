// Sizes the launch of a kernel whose iterations are rows.

#ifndef XTEAM_HOST_ROWLAUNCH_H
#define XTEAM_HOST_ROWLAUNCH_H

#include "KernelPlan.h"

namespace xteam::host {

/// What a compute unit holds of a kernel with 64 registers.
inline constexpr uint64_t ThreadsPerUnit = 1024;

inline uint64_t divideUp(uint64_t Value, uint64_t Divisor) {
  return (Value / Divisor) + (Value % Divisor != 0 ? 1 : 0);
}

struct RowWork {
  uint64_t Rows;
  /// Zero if only the kernel knows.
  uint64_t Length;
  /// The bounds that the program and the kernel set.
  uint32_t MaxTeams, MaxThreads;
  uint32_t ComputeUnits;
};

struct RowGrid {
  uint64_t Teams;
  uint32_t Threads;
  /// There are several teams for each row.
  bool SplitsRows = false;
};

RowGrid chooseRowGrid(const abi::KernelPlan &Plan, const RowWork &Work);

} // namespace xteam::host

#endif
