#include "Device.h"
#include "OffloadRuntime.h"

#include <xteam/device.h>

int xteam_wave_size(int device) {
  if (device < 0)
    return -1;
  if (const auto *Found = xteam::host::Device::find(device))
    return static_cast<int>(Found->Lanes);
  return device == xteam::host::countDevices() ? 1 : -1;
}
