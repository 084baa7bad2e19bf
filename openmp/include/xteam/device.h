// Host code's questions about an offload device.

#ifndef XTEAM_DEVICE_H
#define XTEAM_DEVICE_H

#ifdef __cplusplus
extern "C" {
#endif

/// The number of lanes in a wave of this program's code on an OpenMP device,
/// as that code itself reports. It is 1 for omp_get_initial_device(), and -1
/// for a number that names no device. Any thread may call.
int xteam_wave_size(int device);

#ifdef __cplusplus
}

#include <cstdlib>
#include <stdexcept>
#include <string>

namespace xteam {

/// As xteam_wave_size, but a bad number throws std::out_of_range, or aborts
/// where exceptions are off.
inline unsigned wave_size(int device) {
  int lanes = xteam_wave_size(device);
  if (lanes > 0)
    return static_cast<unsigned>(lanes);
#ifdef __cpp_exceptions
  throw std::out_of_range("xteam::wave_size: there is no device " +
                          std::to_string(device));
#else
  std::abort();
#endif
}

} // namespace xteam
#endif

#endif
