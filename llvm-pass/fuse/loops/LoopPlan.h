// What became of all loops of a kernel, for its plan and its remark.

#ifndef XTEAM_FUSE_LOOPS_LOOPPLAN_H
#define XTEAM_FUSE_LOOPS_LOOPPLAN_H

#include "fuse/loops/Blocks.h"
#include "fuse/prove/Order.h"

namespace xteam::fuse {

/// The fields of the first group are as in abi::KernelPlan.
struct LoopPlan {
  uint32_t BytesPerIteration = 0;
  uint32_t WorkPerIteration = 0;
  uint32_t RunLength = 1;
  bool HasInnerLoop = false;
  bool ReadsNeighbours = false;
  abi::Formula TripCount{}, RowLength{};
  uint32_t LengthPerLane = 0;
  abi::RowGroup Groups = abi::RowGroup::ByLength;

  /// The most that any loop relies on its schedule.
  Reliance KeptSchedule = Reliance::Never;
  /// The larger block of a nest that has them.
  std::optional<BlockSize> Block;
  bool IsInterchanged = false;
  /// What a thread has in flight in its deepest tile.
  uint32_t BytesInFlight = 0;
  /// What the largest body needs for its arithmetic, roughly.
  uint32_t BodyRegisters = 0;
};

} // namespace xteam::fuse

#endif
