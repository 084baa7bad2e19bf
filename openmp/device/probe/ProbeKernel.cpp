// The driver links this kernel into every image, and the host library launches
// it once on each device, with one thread.

#include "Probe.h"

#include <xteam/detail/gpu.hpp>

extern "C" {

uint64_t __xteam_resident_waves();

/// Weak, because a link may get the driver's flags twice.
[[gnu::weak]] __gpu_kernel void __xteam_probe(void * /*LaunchEnvironment*/,
                                              xteam::abi::ProbeResult *Result) {
  *Result = {xteam::detail::lane_count(), __xteam_resident_waves()};
}

} // extern "C"
