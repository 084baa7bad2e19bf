#include "RunningKernel.h"

#include <atomic>
#include <chrono>
#include <utility>

namespace xteam::host {

int RunningKernel::start(const void *Location, int Device, void *Region,
                         KernelArguments Arguments) {
  // libomptarget returns early only inside a task that has a task team, and
  // leaves its handle in that task. Outside a parallel region, libomp makes
  // such a team for a detachable task.
  constexpr int32_t Tied = 0x1, Detachable = 0x40;
  constexpr size_t TaskBytes = 5 * sizeof(void *);
  int32_t Thread = __kmpc_global_thread_num(Location);
  void *Task = __kmpc_omp_task_alloc(
      Location, Thread, omp_in_parallel() ? Tied : Tied | Detachable, TaskBytes,
      0, nullptr);
  __kmpc_omp_task_begin_if0(Location, Thread, Task);
  Arguments.Flags |= NoWaitFlag;
  int Status = launchKernel(Location, Device, Region, Arguments);
  Handle =
      std::exchange(*__kmpc_omp_get_target_async_handle_ptr(Thread), nullptr);
  __kmpc_omp_task_complete_if0(Location, Thread, Task);
  return Status;
}

void RunningKernel::awaitMail(std::span<uint64_t> Mailbox) {
  // A kernel that faults sends nothing, and only the driver can say so. By this
  // time its slower way of waiting no longer matters.
  using Clock = std::chrono::steady_clock;
  Clock::time_point Deadline = Clock::now() + std::chrono::milliseconds(5);
  for (uint64_t &Word : Mailbox)
    while (std::atomic_ref(Word).load(std::memory_order_acquire) == 0)
      if (!Handle || Clock::now() > Deadline) {
        finish();
        return;
      }
}

void RunningKernel::finish() {
  while (Handle)
    __tgt_target_nowait_query(&Handle);
}

} // namespace xteam::host
