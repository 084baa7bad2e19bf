// The omp_* routines that describe the device. They stand apart because the
// record that they read stays in any image that links them.

#include "support/Device.h"

using xteam::abi::DeviceEnvironment;
using xteam::abi::IndirectFunction;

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

/// What a call through `Pointer` runs. If the program has `indirect` functions,
/// the link passes the callee of every such call through this.
void *__xteam_device_function(void *Pointer) {
  const auto Wanted = reinterpret_cast<uintptr_t>(Pointer);
  const IndirectFunction *First =
      __omp_rtl_device_environment.IndirectCallTable;
  for (uint64_t Count = __omp_rtl_device_environment.IndirectCalls; Count;) {
    const IndirectFunction &Middle = First[Count / 2];
    if (Middle.OnHost == Wanted)
      return Middle.OnDevice;
    if (Middle.OnHost < Wanted) {
      First = &Middle + 1;
      --Count;
    }
    Count /= 2;
  }
  return Pointer;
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
