// How the main thread of a generic kernel hands parallel regions to its
// workers. They meet at a barrier before and after each region, and at one to
// end the kernel.

#ifndef XTEAM_DEVICE_CONSTRUCTS_WORKERS_H
#define XTEAM_DEVICE_CONSTRUCTS_WORKERS_H

#include "support/Device.h"

namespace xteam::device {

struct Work {
  /// Null ends the kernel. OpenMPOpt may put a mere tag in a function's place.
  void *Wrapper;
  void **Variables;
  uint32_t Threads;
};

XTEAM_TEAM_VARIABLE(Work, postedWork)

} // namespace xteam::device

#endif
