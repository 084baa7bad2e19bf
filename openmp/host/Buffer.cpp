#include "Buffer.h"
#include "OffloadRuntime.h"
#include "Settings.h"

#include <algorithm>
#include <bit>

namespace xteam::host {

void Buffer::grow(size_t Bytes) {
  // Freeing waits for the whole device, so start large and double.
  constexpr size_t Smallest = size_t{16} << 10U;
  constexpr size_t LargestRounded = size_t{64} << 20U;
  release();
  Capacity =
      Bytes > LargestRounded ? Bytes : std::bit_ceil(std::max(Bytes, Smallest));
  Data = static_cast<std::byte *>(
      Memory == Kind::PinnedHost ? llvm_omp_target_alloc_host(Capacity, Device)
                                 : omp_target_alloc(Capacity, Device));
  if (!Data)
    fail("cannot allocate " + std::to_string(Capacity) +
         " bytes of reduction scratch for device " + std::to_string(Device) +
         "; free some device memory or ask for fewer teams");
  if (Memory == Kind::ZeroedDevice)
    omp_target_memset(Data, 0, Capacity, Device);
}

void Buffer::release() {
  if (!Data)
    return;
  if (Memory == Kind::PinnedHost)
    llvm_omp_target_free_host(Data, Device);
  else
    omp_target_free(Data, Device);
}

} // namespace xteam::host
