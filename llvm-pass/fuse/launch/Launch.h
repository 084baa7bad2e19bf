// The steps that make a kernel cheap to launch and to wait for, in their order.

#ifndef XTEAM_FUSE_LAUNCH_LAUNCH_H
#define XTEAM_FUSE_LAUNCH_LAUNCH_H

#include "fuse/items/Emit.h"
#include "fuse/launch/Arguments.h"
#include "fuse/loops/Loops.h"

namespace xteam::fuse {

/// Has the kernel tell the host, as it returns, that its work is done. Returns
/// false if some of its effects may come later.
bool signalEnd(const Kernel &K, const Facts &Known, const ItemPlan &Items,
               const std::optional<GridStep> &Step, ZeroedScratch &Scratch);

/// Finds the arguments that hold only results, and lets their old values come
/// with the launch.
void carryResults(const Kernel &K, const Facts &Known, const GridStep &Step,
                  ArgumentPlans &Plans);

/// Tells the deferred atomics whether their variables are carried.
void answerCarriedTests(const Kernel &K, const ArgumentPlans &Plans);

/// Lets what the kernel only reads of a small argument come with the launch.
void carryInputs(const Kernel &K, ArgumentPlans &Plans);

/// All that was decided for a kernel.
struct Decisions {
  Facts Known;
  Mapping Map = Mapping::Grid;
  ItemPlan Items;
  LoopPlan Loops;
  ArgumentPlans Arguments;
  /// A GroupPerThread kernel was ThreadPerTeam before.
  bool RowsAreTeams = false;
  abi::Formula TeamSize{};
  /// Of shared memory, for the terms of sums that keep their order.
  uint64_t StagedBytes = 0;
  unsigned AtomicTotals = 0;
  uint64_t ZeroedBytes = 0;
  bool SignalsEnd = false;
};

abi::KernelPlan buildPlan(const Kernel &K, const Decisions &Made);

/// Puts the working copy in the original's place, under a new name.
void replaceKernel(const Kernel &K, const Facts &Known,
                   const abi::KernelPlan &Plan);

} // namespace xteam::fuse

#endif
