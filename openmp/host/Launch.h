// Lets xteam-tune dictate launches.

#ifndef XTEAM_HOST_LAUNCH_H
#define XTEAM_HOST_LAUNCH_H

#include "Strategy.h"

namespace xteam::host {

/// If set, this chooses the shape of every launch of a fused kernel. Set it
/// only while no other thread launches.
extern LaunchShape (*ShapeOverride)(const abi::KernelPlan &Plan);

} // namespace xteam::host

#endif
