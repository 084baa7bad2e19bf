// How the main thread of a generic kernel hands parallel regions to its
// workers. They meet at two barriers for each region, and at one to end the
// kernel.

#ifndef XTEAM_DEVICE_CONSTRUCTS_WORKERS_H
#define XTEAM_DEVICE_CONSTRUCTS_WORKERS_H

#include "support/Device.h"

namespace xteam::device {

/// The most variables that a parallel region can capture.
inline constexpr uint32_t MaxCaptures = 64;

struct Work {
  /// Null ends the kernel. OpenMPOpt may put a mere tag in a function's place.
  void *Wrapper;
  uint32_t Threads;
};

using Captures = void *[MaxCaptures];

XTEAM_TEAM_VARIABLE(Work, postedWork)
XTEAM_TEAM_VARIABLE(Captures, postedCaptures)

} // namespace xteam::device

#endif
