// A launch that libomptarget has started and not yet waited for.

#ifndef XTEAM_HOST_RUNNINGKERNEL_H
#define XTEAM_HOST_RUNNINGKERNEL_H

#include "OffloadRuntime.h"

#include <span>

namespace xteam::host {

class RunningKernel {
public:
  /// False if the process has two OpenMP runtimes and `start` would mix them.
  static bool canStart();

  /// Returns what __tgt_target_kernel returns. The kernel may have ended.
  int start(const void *Location, int Device, void *Region,
            KernelArguments Arguments);

  /// Returns when the kernel has made each word nonzero, or has ended.
  void awaitMail(std::span<uint64_t> Mailbox);

  /// Waits for the end of the kernel, if there is one.
  void finish();

private:
  void *Handle = nullptr;
};

} // namespace xteam::host

#endif
