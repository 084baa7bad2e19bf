// The omp_* routines that describe the device. They stand apart because the
// record that they read stays in any image that links them.

#include "support/Device.h"

struct DeviceEnvironment {
  uint32_t DebugKind;
  uint32_t Devices;
  uint32_t DeviceNumber;
  uint32_t DynamicSharedBytes;
  uint64_t TicksPerSecond;
  uint64_t IndirectCallTable;
  uint64_t IndirectCalls;
  uint64_t HardwareParallelism;
};

extern "C" {

/// libomptarget fills this in when it loads the image. It is weak so that the
/// optimiser makes nothing of the zeros.
[[gnu::used, gnu::retain, gnu::weak, gnu::visibility("protected")]]
DeviceEnvironment __omp_rtl_device_environment;

int omp_get_num_devices() { return __omp_rtl_device_environment.Devices; }
int omp_get_initial_device() { return __omp_rtl_device_environment.Devices; }
int omp_get_device_num() { return __omp_rtl_device_environment.DeviceNumber; }

/// For the host library's probe kernel.
uint64_t __xteam_resident_waves() {
  return __omp_rtl_device_environment.HardwareParallelism;
}

double omp_get_wtick() {
  // NVIDIA's clock counts nanoseconds, as does that of an unknown device.
  const uint64_t Rate = __omp_rtl_device_environment.TicksPerSecond;
  return Rate ? 1.0 / Rate : 1e-9;
}

double omp_get_wtime() {
  return __builtin_readsteadycounter() * omp_get_wtick();
}

} // extern "C"
