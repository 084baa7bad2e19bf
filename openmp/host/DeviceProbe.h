// Learns about a device by running small things on it.

#ifndef XTEAM_HOST_DEVICEPROBE_H
#define XTEAM_HOST_DEVICEPROBE_H

#include "Probe.h"

namespace xteam::host {

abi::ProbeResult runProbeKernel(int Device);

/// Whether maps make no copies, under unified shared memory or libomptarget's
/// own zero-copy mode.
bool sharesHostMemory(int Device);

} // namespace xteam::host

#endif
