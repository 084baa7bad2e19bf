// What the library knows and keeps about each offload device.

#ifndef XTEAM_HOST_DEVICE_H
#define XTEAM_HOST_DEVICE_H

#include "CurrentCopies.h"
#include "LaunchChoice.h"
#include "ScratchPool.h"
#include "TableSearch.h"

namespace xteam::host {

struct Device {
  /// Takes a number as a launch gets it. Null for the host and for numbers
  /// that name no device.
  static Device *find(int64_t Number);

  explicit Device(int Number);

  int Number;
  /// What a launch table calls this kind of device.
  std::string Name;
  uint32_t Lanes = 0;
  DeviceLimits Limits;
  /// Maps make no copies: kernels work on the host's own variables.
  bool SharesHostMemory = false;
  /// A thread may spin on a kernel's mailbox instead of asking the driver.
  bool MayPoll = false;
  std::optional<FoundTable> Tuned;
  ScratchPool Pool;
  CurrentCopies Descriptors;
};

} // namespace xteam::host

#endif
