// libomp and libomptarget both define the routines that count devices. libomp's
// look for libomptarget's among the libraries after libomp, and answer zero if
// it is not there: so in a library that a program with libomp opens privately.
// The link sends the program's own calls here too, with --wrap.

#include "OffloadRuntime.h"

#include <atomic>
#include <dlfcn.h>

int xteam::host::countDevices() {
  using Routine = int (*)();
  static constinit std::atomic<Routine> Known;
  Routine Count = Known.load(std::memory_order_relaxed);
  if (!Count) {
    // Only libomptarget has this version.
    Count = reinterpret_cast<Routine>(
        dlvsym(RTLD_DEFAULT, "omp_get_num_devices", "VERS1.0"));
    Known.store(Count, std::memory_order_relaxed);
  }
  return Count ? Count() : 0;
}

// The host's number is the count of devices.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
int __wrap_omp_get_num_devices() { return xteam::host::countDevices(); }
int __wrap_omp_get_initial_device() { return xteam::host::countDevices(); }
int __wrap_omp_get_device_num() { return xteam::host::countDevices(); }
}
// NOLINTEND(readability-identifier-naming)
