// The start and end of a kernel, and the loop in which the workers of a generic
// kernel wait for parallel regions.

#include "constructs/RegionBarrier.h"
#include "constructs/Workers.h"
#include "support/Settings.h"

using namespace xteam::device;

using xteam::abi::KernelEnvironment;
using xteam::abi::RunsUserCode;

/// Sends a thread past the worker loop that OpenMPOpt may have added.
constexpr int32_t LeavesKernel = INT32_MAX;

// OpenMPOpt calls these by name, and only if they reach the link. It drops
// `noinline` once it has seen them.
extern "C" {

[[gnu::noinline]] uint32_t __kmpc_get_warp_size() { return lane_count(); }

[[gnu::noinline]] uint32_t __kmpc_get_hardware_num_threads_in_block() {
  return hardwareThreads();
}

[[gnu::noinline]] uint32_t __kmpc_get_hardware_thread_id_in_block() {
  return hardwareThread();
}

uint32_t __kmpc_get_hardware_num_blocks() { return teamCount(); }

[[gnu::noinline]] void __kmpc_barrier_simple_generic(Ident *, int32_t) {
  syncLiveThreads();
}

/// Ends the code that OpenMPOpt leaves to thread 0 of a kernel it made SPMD.
[[gnu::noinline]] void __kmpc_barrier_simple_spmd(Ident *, int32_t) {
  if (!currentTask().hasParted())
    syncLiveThreads();
}

/// Fetches the posted region, and says whether this worker has a part in it.
[[gnu::noinline]] bool __kmpc_kernel_parallel(void **Wrapper) {
  *Wrapper = postedWork().Wrapper;
  if (!*Wrapper)
    return false;
  if (hardwareThread() >= postedWork().Threads) {
    sitOutRegion(postedWork().Threads);
    return false;
  }
  currentTask() = TaskState::outermost(postedWork().Threads);
  return true;
}

[[gnu::noinline]] void __kmpc_kernel_end_parallel() {
  leaveRegion(postedWork().Threads);
  currentTask() = {};
}

void __kmpc_get_shared_variables(void ***Variables) {
  *Variables = postedWork().Variables;
}

int8_t __kmpc_is_spmd_exec_mode() { return isSpmd(); }

} // extern "C"

XTEAM_DEVICE static void runWorker(int32_t Thread) {
  // OpenMPOpt's loop starts with the same test, so its calls are kept alive.
  if (Thread >= int32_t(__kmpc_get_hardware_num_threads_in_block() -
                        __kmpc_get_warp_size()))
    return;
  for (;;) {
    __kmpc_barrier_simple_generic(nullptr, Thread);
    void *Wrapper;
    const bool TakesPart = __kmpc_kernel_parallel(&Wrapper);
    if (!Wrapper)
      return;
    if (TakesPart) {
      reinterpret_cast<void (*)(uint16_t, uint32_t)>(Wrapper)(0, Thread);
      __kmpc_kernel_end_parallel();
    }
    __kmpc_barrier_simple_generic(nullptr, Thread);
  }
}

XTEAM_DEVICE static void setUpTeam(uint8_t Mode, LaunchEnvironment *Launch) {
  executionMode() = Mode;
  launchEnvironment() = Launch;
  teamSettings() = Settings::initial();
}

XTEAM_INLINED int32_t __kmpc_target_init(const KernelEnvironment *Kernel,
                                         LaunchEnvironment *Launch) {
  const uint32_t Thread = hardwareThread();
  currentTask() = {};
  if (Kernel->Mode & xteam::abi::SpmdMode) {
    if (Thread == 0)
      setUpTeam(Kernel->Mode, Launch);
    xteam::detail::sync_team();
    return RunsUserCode;
  }

  // The main thread has no worker in its wave. The workers read nothing that it
  // sets up before their first barrier.
  if (Thread == ((hardwareThreads() - 1) & -lane_count())) {
    setUpTeam(Kernel->Mode, Launch);
    return RunsUserCode;
  }
  // OpenMPOpt counts workers from the thread limit, which may exceed the size
  // of this launch.
  if (Thread >= workerCount())
    return LeavesKernel;
  if (Kernel->UsesRuntimeWorkerLoop)
    runWorker(Thread);
  return Thread;
}

XTEAM_INLINED void __kmpc_target_deinit() {
  if (isSpmd() || !workerCount())
    return;
  postedWork().Wrapper = nullptr;
  syncLiveThreads();
}

/// The plugin hides the bodies of inlined functions from OpenMPOpt.
XTEAM_INLINED void __kmpc_keep_generic() {}
