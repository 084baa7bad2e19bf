// Asks the vendors' drivers which GPUs this machine has.

#ifndef XTEAM_DRIVER_DEVICES_H
#define XTEAM_DRIVER_DEVICES_H

#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace xteam::driver {

struct Gpu {
  std::string Name;
  std::string Arch;
  int WaveSize = 0;
  int ComputeUnits = 0;
};

std::vector<Gpu> nvidiaGpus();

/// Reads the kernel driver's topology, which has one folder for each node.
std::vector<Gpu> amdGpus(llvm::StringRef Nodes);

} // namespace xteam::driver

#endif
