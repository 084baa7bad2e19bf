// Parallel regions. One inside another runs on the thread that meets it.

#include "ParallelRegion.h"
#include "constructs/Workers.h"
#include "support/Heap.h"
#include "support/State.h"

using namespace xteam::device;
using namespace xteam::abi;

using ShortList = void *[MaxDirectCaptures];
XTEAM_TEAM_VARIABLE(ShortList, shortList)

/// Calls an outlined region, which has a parameter for each captured variable.
template <class... Loaded>
XTEAM_DEVICE static void invoke(void *Region, int32_t *Thread, void **Variables,
                                size_t Count, Loaded... Arguments) {
  constexpr size_t Done = sizeof...(Loaded);
  if (Count == Done)
    reinterpret_cast<void (*)(int32_t *, int32_t *, Loaded...)>(Region)(
        &Thread[0], &Thread[1], Arguments...);
  else if constexpr (Done < MaxDirectCaptures)
    invoke(Region, Thread, Variables, Count, Arguments..., Variables[Done]);
}

XTEAM_DEVICE static void runOnWorkers(void *Wrapper, uint32_t Threads,
                                      void **Variables, size_t Count) {
  // The list is on the main thread's stack, which no other thread can read.
  const size_t Bytes = Count * sizeof(void *);
  void **List = Count > MaxDirectCaptures
                    ? static_cast<void **>(allocateOrFail(Bytes))
                    : shortList();
  for (size_t I = 0; I < Count; ++I)
    List[I] = Variables[I];
  postedWork() = {Wrapper, List, Threads};
  syncLiveThreads();
  syncLiveThreads();
  if (Count > MaxDirectCaptures)
    release(List, Bytes);
}

/// In an SPMD kernel all threads of the team meet the outermost region; in a
/// generic one, the main thread does.
XTEAM_INLINED void __kmpc_parallel_60(Ident *, int32_t, int32_t Condition,
                                      int32_t Requested, int32_t /*ProcBind*/,
                                      void *Region, void *Wrapper,
                                      void **Variables, size_t Count,
                                      int32_t Flags) {
  const bool TakesList = Flags == RegionTakesList;
  if (Count > MaxDirectCaptures && !TakesList)
    fail("a parallel region with this many variables needs Xteam's plugin");

  const TaskState Outer = currentTask();
  const bool MetByTeam = Outer.Level == 0 && isSpmd();
  uint32_t Threads = 1;
  if (Condition && Outer.Level == 0)
    Threads = min(Requested > 0 ? uint32_t(Requested) : defaultThreads(),
                  threadLimit());

  // Without a wrapper, the region's variables are private to this thread.
  if (Wrapper && !MetByTeam && Threads > 1) {
    runOnWorkers(Wrapper, Threads, Variables, Count);
    return;
  }

  if (MetByTeam)
    xteam::detail::sync_team();
  if (!MetByTeam || hardwareThread() < Threads) {
    currentTask() = MetByTeam ? TaskState::outermost(Threads) : Outer.nested();
    int32_t Thread[2] = {int32_t(hardwareThread()), 0};
    if (TakesList)
      invoke(Region, Thread, nullptr, 1, Variables);
    else
      invoke(Region, Thread, Variables, Count);
    currentTask() = Outer;
  }
  // Threads with no part in the region are here while it runs.
  if (MetByTeam)
    syncLiveThreads();
}

XTEAM_INLINED int32_t __kmpc_global_thread_num(Ident *) {
  return hardwareThread();
}

extern "C" uint16_t __kmpc_parallel_level(Ident *, int32_t) {
  return currentTask().Level;
}
