#include "RunningKernel.h"
#include "Settings.h"

#include <atomic>
#include <chrono>
#include <dlfcn.h>
#include <utility>

namespace xteam::host {

template <typename Function> static const void *libraryOf(Function &Routine) {
  Dl_info Found = {};
  dladdr(reinterpret_cast<const void *>(&Routine), &Found);
  return Found.dli_fbase;
}

bool RunningKernel::canStart() {
  // An older runtime that was loaded first answers for all but the second.
  return libraryOf(__kmpc_omp_task_alloc) ==
         libraryOf(__kmpc_omp_get_target_async_handle_ptr);
}

/// Whether libomp can give the thread a task team on demand. It can for a
/// serial team: a parallel region of one thread, or a thread's initial task.
/// Elsewhere the thread may be in host `teams`, where libomp would abort.
static bool canMakeTaskTeam() {
  return settings().HasTaskTeams && !omp_in_parallel() &&
         (__kmpc_get_parent_taskid() == 0 || omp_get_level() != 0);
}

int RunningKernel::start(const void *Location, int Device, void *Region,
                         KernelArguments Arguments) {
  // libomptarget returns early only inside a task that has a task team, and
  // leaves its handle in that task. Without one it waits, which is only slower.
  // libomp makes such a team for a detachable task.
  constexpr int32_t Tied = 0x1, Detachable = 0x40;
  constexpr size_t TaskBytes = 5 * sizeof(void *);
  int32_t Thread = __kmpc_global_thread_num(Location);
  void *Task = __kmpc_omp_task_alloc(
      Location, Thread, canMakeTaskTeam() ? Tied | Detachable : Tied, TaskBytes,
      0, nullptr);
  __kmpc_omp_task_begin_if0(Location, Thread, Task);
  Arguments.Flags |= abi::NoWaitFlag;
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
