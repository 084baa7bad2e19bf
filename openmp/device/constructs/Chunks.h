// Divides a loop's iterations among threads or teams. The compilers number the
// iterations upwards in steps of one.

#ifndef XTEAM_DEVICE_CONSTRUCTS_CHUNKS_H
#define XTEAM_DEVICE_CONSTRUCTS_CHUNKS_H

#include "support/Device.h"

namespace xteam::device {

/// The compilers' codes for schedules.
enum ScheduleCode : int32_t {
  StaticChunkedCode = 33,
  StaticCode = 34,
  DynamicCode = 35,
  GuidedCode = 36,
  RuntimeCode = 37,
  StaticSimdCode = 45,
  DistributeChunkedCode = 91,
  /// Added to the first five by an `ordered` clause.
  OrderedOffset = 32,
  /// Clears the monotonic and nonmonotonic modifiers.
  CodeMask = (1 << 29) - 1,
};

template <class Unsigned> struct Block {
  Unsigned First;
  Unsigned Length;
};

/// A member's share when each gets one run, and the lengths differ by at most
/// one.
template <class Unsigned>
XTEAM_DEVICE Block<Unsigned> evenBlock(Unsigned Iterations,
                                       detail::place Member) {
  const Unsigned Length = Iterations / Member.size;
  const Unsigned Longer = Iterations % Member.size;
  return {Member.rank * Length + min<Unsigned>(Member.rank, Longer),
          Length + (Member.rank < Longer)};
}

} // namespace xteam::device

/// Expands `Define(suffix, type)` for the four types of iteration number.
#define XTEAM_FOR_INDEX_TYPES(Define)                                          \
  Define(4, int32_t) Define(4u, uint32_t) Define(8, int64_t)                   \
      Define(8u, uint64_t)

#endif
