// Memory for launches in flight. Each launch has its own, and later launches
// reuse it, so the steady state allocates nothing.

#ifndef XTEAM_HOST_SCRATCHPOOL_H
#define XTEAM_HOST_SCRATCHPOOL_H

#include <cstddef>
#include <memory>
#include <mutex>
#include <vector>

namespace xteam::host {

/// A block that grows on demand. Growing loses its content.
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

struct Scratch {
  explicit Scratch(int Device)
      : Zeroed(Buffer::Kind::ZeroedDevice, Device),
        Teams(Buffer::Kind::Device, Device),
        Results(Buffer::Kind::PinnedHost, Device) {}

  Buffer Zeroed;
  Buffer Teams;
  Buffer Results;
};

class ScratchPool {
public:
  explicit ScratchPool(int Device) : Device(Device) {}

  std::unique_ptr<Scratch> take();
  /// Only after the kernel that used it has ended.
  void giveBack(std::unique_ptr<Scratch> Used);
  void freeIdle();

private:
  int Device;
  std::mutex Lock;
  std::vector<std::unique_ptr<Scratch>> Idle;
};

} // namespace xteam::host

#endif
