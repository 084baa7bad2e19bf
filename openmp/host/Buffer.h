#ifndef XTEAM_HOST_BUFFER_H
#define XTEAM_HOST_BUFFER_H

#include <cstddef>

namespace xteam::host {

/// A block of memory that a device can reach, and that grows on demand. Growing
/// loses its content.
class Buffer {
public:
  enum class Kind { Device, ZeroedDevice, PinnedHost };

  Buffer(Kind Memory, int Device) : Memory(Memory), Device(Device) {}
  Buffer(const Buffer &) = delete;
  Buffer &operator=(const Buffer &) = delete;
  ~Buffer() { release(); }

  std::byte *reserve(size_t Bytes) {
    if (Bytes > Capacity)
      grow(Bytes);
    return Data;
  }

private:
  void grow(size_t Bytes);
  void release();

  Kind Memory;
  int Device;
  std::byte *Data = nullptr;
  size_t Capacity = 0;
};

} // namespace xteam::host

#endif
