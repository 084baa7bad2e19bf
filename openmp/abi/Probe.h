// The kernel by which the host library learns about a device. libomptarget has
// no such query, and only the linked code knows its own wave size.

#ifndef XTEAM_ABI_PROBE_H
#define XTEAM_ABI_PROBE_H

#include <stdint.h>

namespace xteam::abi {

struct ProbeResult {
  uint64_t Lanes;
  /// How many waves the whole device holds at once. Zero if it does not say.
  uint64_t ResidentWaves;
};

} // namespace xteam::abi

#endif
