// Chooses the strategy, team count and team size of a launch.

#ifndef XTEAM_HOST_LAUNCHCHOICE_H
#define XTEAM_HOST_LAUNCHCHOICE_H

#include "LaunchTable.h"

namespace xteam::host {

struct LaunchRequest {
  /// Zero for an empty loop, and also where the compiler does not know.
  uint64_t TripCount = 0;
  /// From the program's clauses or environment; zero leaves the choice open.
  uint32_t Teams = 0;
  uint32_t Threads = 0;
  bool Reproducible = false;
  bool UsesDynamicShared = false;
  /// Of the first row; zero if only the kernel knows.
  uint64_t RowLength = 0;
};

struct DeviceLimits {
  uint32_t ComputeUnits = 1;
  /// The most shared memory that a team can ask for.
  uint32_t SharedBytes = 0;
};

struct LaunchChoice {
  LaunchShape Shape;
  /// The row that the shape came from, if any.
  const TableRow *Row = nullptr;
  /// Dynamic shared memory for the bins.
  uint32_t SharedBytes = 0;
  /// As abi::SplitRows.
  bool SplitsRows = false;
};

/// Whether the program could tell if it got another team count than it asks
/// for. Otherwise that is only an upper bound.
bool keepsTeamCount(const abi::KernelPlan &Plan, const LaunchRequest &Request);

/// The most team scratch that a launch takes unless the program fixes its team
/// count.
inline constexpr uint64_t MaxTeamScratchBytes = uint64_t{128} << 20U;

/// Teams, or fewer if some would have no iterations or not fit the limits.
uint32_t usefulTeams(const abi::KernelPlan &Plan, uint64_t TripCount,
                     uint32_t Threads, uint64_t Teams);

/// How many teams of this size the device is sure to hold at once.
uint32_t residentTeams(const abi::KernelPlan &Plan, uint32_t Threads,
                       uint32_t ComputeUnits);

/// Whether the kernel reduces, and its teams read what their neighbours read.
/// They must then all be resident at once, or each round of teams fetches that
/// data again.
bool reducesStencil(const abi::KernelPlan &Plan);

/// For a fused kernel. Table may be null.
LaunchChoice chooseLaunch(const abi::KernelPlan &Plan,
                          const LaunchRequest &Request,
                          const DeviceLimits &Limits, const LaunchTable *Table);

/// For a kernel left as clang made it. A count of zero leaves the choice to
/// libomptarget.
LaunchShape choosePlainLaunch(const LaunchRequest &Request);

} // namespace xteam::host

#endif
