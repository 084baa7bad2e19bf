// The few things that only NVIDIA's driver can tell or do. The driver is used
// if the process has loaded it; nothing here loads or starts it.

#ifndef XTEAM_HOST_CUDADRIVER_H
#define XTEAM_HOST_CUDADRIVER_H

#include <array>
#include <optional>
#include <string>
#include <vector>

namespace xteam::host::cuda {

struct PrimaryContext {
  int Device = 0;
  unsigned Flags = 0;
  bool IsActive = false;
};

/// One for each device, in the driver's order.
std::vector<PrimaryContext> primaryContexts();
void setPrimaryContextFlags(int Device, unsigned Flags);

using Uuid = std::array<unsigned char, 16>;
/// Whether this result of omp_get_uid_from_device stands for that UUID.
bool spellsUuid(std::string_view Uid, const Uuid &Bytes);

/// The device with this result of omp_get_uid_from_device.
std::optional<int> findDevice(std::string_view Uid);
std::string nameOf(int Device);

enum Attribute { Multiprocessors = 16, MostSharedBytes = 97 };
int attributeOf(int Device, Attribute Which);

/// False if the primary context is set to yield or to sleep.
bool spinsWhileWaiting(int Device);

} // namespace xteam::host::cuda

#endif
