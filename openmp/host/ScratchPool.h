// Memory for launches in flight. Each launch has its own, and later launches
// reuse it, so the steady state allocates nothing.

#ifndef XTEAM_HOST_SCRATCHPOOL_H
#define XTEAM_HOST_SCRATCHPOOL_H

#include "Buffer.h"
#include "RunningKernel.h"

#include <memory>
#include <mutex>
#include <vector>

namespace xteam::host {

struct Scratch {
  explicit Scratch(int Device)
      : Zeroed(Buffer::Kind::ZeroedDevice, Device),
        Teams(Buffer::Kind::Device, Device),
        Results(Buffer::Kind::PinnedHost, Device),
        Mailbox(Buffer::Kind::PinnedHost, Device) {}

  Buffer Zeroed;
  Buffer Teams;
  Buffer Results;
  Buffer Mailbox;
  /// The kernel that uses this memory, if its launch has returned early.
  RunningKernel Kernel;
};

class ScratchPool {
public:
  explicit ScratchPool(int Device) : Device(Device) {}

  std::unique_ptr<Scratch> take();
  /// Only after the kernel that used it has ended.
  void giveBack(std::unique_ptr<Scratch> Used);
  /// For memory whose kernel has sent its mail but may not have ended.
  void giveBackEarly(std::unique_ptr<Scratch> Used);
  /// Makes the oldest of those idle, and says whether there was one. It takes a
  /// call of the driver, so it is best done while another kernel runs.
  bool reclaim();
  void freeUnused();

private:
  int Device;
  std::mutex Lock;
  std::vector<std::unique_ptr<Scratch>> Idle;
  std::vector<std::unique_ptr<Scratch>> Ending;
};

} // namespace xteam::host

#endif
