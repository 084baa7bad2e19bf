// Parallel regions. One inside another runs on the thread that meets it.

#include "ParallelRegion.h"
#include "constructs/RegionBarrier.h"
#include "constructs/Workers.h"
#include "support/Heap.h"
#include "support/Settings.h"

using namespace xteam::device;
using xteam::abi::RegionTakesList;

/// A longer list of captured variables goes through the heap.
constexpr size_t MaxShortList = 32;
using ShortList = void *[MaxShortList];
XTEAM_TEAM_VARIABLE(ShortList, shortList)

using Region = void (*)(int32_t *Thread, int32_t *BoundThread,
                        void **Variables);

XTEAM_DEVICE static void runOnWorkers(void *Wrapper, uint32_t Threads,
                                      void **Variables, size_t Count) {
  // The list is on the main thread's stack, which no other thread can read.
  const size_t Bytes = Count * sizeof(void *);
  void **List = Count > MaxShortList
                    ? static_cast<void **>(allocateOrFail(Bytes))
                    : shortList();
  for (size_t I = 0; I < Count; ++I)
    List[I] = Variables[I];
  if (__kmpc_may_use_settings())
    for (uint32_t Worker = 0; Worker < Threads; ++Worker)
      threadSettings()[Worker] = teamSettings();
  postedWork() = {Wrapper, List, Threads};
  prepareRegion(Threads);
  syncLiveThreads();
  sitOutRegion(Threads);
  syncLiveThreads();
  if (Count > MaxShortList)
    release(List, Bytes);
}

/// Runs this thread's part of a region, as the task `Inner`.
XTEAM_DEVICE static void runImplicitTask(TaskState Outer, TaskState Inner,
                                         Region Body, void **Variables) {
  Settings Inherited{};
  if (__kmpc_may_use_settings())
    ownSettings() = Inherited = currentSettings();
  if (__kmpc_may_ask_level())
    deepLevel() = nestingLevel() + 1;
  currentTask() = Inner;

  int32_t Thread = hardwareThread(), BoundThread = 0;
  Body(&Thread, &BoundThread, Variables);

  currentTask() = Outer;
  if (__kmpc_may_ask_level())
    --deepLevel();
  if (__kmpc_may_use_settings())
    ownSettings() = Inherited;
}

/// In an SPMD kernel all threads of the team meet the outermost region; in a
/// generic one, the main thread does.
XTEAM_INLINED void __kmpc_parallel_60(Ident *, int32_t, int32_t Condition,
                                      int32_t Requested, int32_t /*ProcBind*/,
                                      Region Body, void *Wrapper,
                                      void **Variables, size_t Count,
                                      int32_t Flags) {
  if (Flags != RegionTakesList)
    fail("this parallel region was compiled without Xteam's plugin");

  const TaskState Outer = currentTask();
  const bool MetByTeam = Outer.Level == 0 && isSpmd();
  uint32_t Threads = 1;
  if (Condition && Outer.Level == 0 && teamSettings().MaxActiveLevels)
    Threads = min<uint32_t>(Requested > 0 ? Requested : teamSettings().Threads,
                            threadLimit());

  // Without a wrapper, the region's variables are private to this thread.
  if (Wrapper && !MetByTeam && Threads > 1) {
    runOnWorkers(Wrapper, Threads, Variables, Count);
    return;
  }

  if (MetByTeam) {
    if (hardwareThread() == 0)
      prepareRegion(Threads);
    xteam::detail::sync_team();
  }
  if (!MetByTeam || hardwareThread() < Threads)
    runImplicitTask(Outer,
                    MetByTeam ? TaskState::outermost(Threads) : Outer.nested(),
                    Body, Variables);
  if (!MetByTeam)
    return;
  if (hardwareThread() < Threads)
    leaveRegion(Threads);
  else
    sitOutRegion(Threads);
  syncLiveThreads();
}

XTEAM_INLINED int32_t __kmpc_global_thread_num(Ident *) {
  return hardwareThread();
}

extern "C" uint16_t __kmpc_parallel_level(Ident *, int32_t) {
  return currentTask().Level;
}

/// With this, the plugin moves a team's variables to shared memory and back.
/// The barriers of the region between order the copies.
XTEAM_INLINED void __xteam_copy_on_first_thread(void *To, const void *From,
                                                size_t Bytes) {
  if (hardwareThread() != 0)
    return;
  // Or the optimiser has all threads read, which race checkers report.
  asm volatile("" ::: "memory");
  __builtin_memcpy(To, From, Bytes);
}
