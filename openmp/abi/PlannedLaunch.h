// What the plan that xteam-launch hands to the host library is a part of.

#ifndef XTEAM_ABI_PLANNEDLAUNCH_H
#define XTEAM_ABI_PLANNEDLAUNCH_H

#include "KernelPlan.h"

namespace xteam::abi {

struct PlannedLaunch {
  KernelPlan Plan;
  /// All that the kernel takes from the host, the extra ones included.
  uint32_t NumArguments;
};

} // namespace xteam::abi

#endif
