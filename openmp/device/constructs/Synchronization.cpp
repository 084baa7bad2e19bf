// Barriers, and the constructs that pick one thread of a team.

#include "support/Heap.h"
#include "support/State.h"

using namespace xteam::device;
using namespace xteam::detail;

/// A barrier for the first threads of a team, while the hardware's barrier
/// holds the others. One lane of each wave adds to a counter; the additions
/// come to 2^31, so its top bit flips when the last wave arrives.
XTEAM_DEVICE static void syncInSoftware(uint32_t Thread, uint32_t Threads) {
  constexpr uint32_t TopBit = 1U << 31;
  const uint32_t Lanes = lane_count();
  const uint32_t WaveStart = Thread & -Lanes;
  const lane_mask Wave = first_lanes(min(Threads - WaveStart, Lanes));
  sync_lanes(Wave);
  if (Thread == WaveStart) {
    const uint32_t OtherWaves = (Threads - 1) / Lanes;
    releaseFence<TeamScope>();
    const uint32_t Before = __scoped_atomic_fetch_add(
        &softBarrier(), WaveStart ? 1 : TopBit - OtherWaves, __ATOMIC_RELAXED,
        TeamScope);
    while (!((loadRelaxed<TeamScope>(&softBarrier()) ^ Before) & TopBit))
      pause();
    acquireFence<TeamScope>();
  }
  sync_lanes(Wave);
}

XTEAM_TEAM_VARIABLE(void *, broadcastList)

extern "C" {

/// Must be inlined. As a call, after a branch in which some lanes of a warp
/// called a function with an atomic, it lets them through early (ptxas 13.0).
[[gnu::always_inline]] void __kmpc_barrier(Ident *, int32_t) {
  const place Team = currentPlace();
  if (Team.size == 1)
    return;
  if (Team.size == hardwareThreads())
    return syncLiveThreads();
#ifdef __NVPTX__
  // A second hardware barrier can count warps whose live threads all take part.
  const uint32_t Rounded = (Team.size + lane_count() - 1) & -lane_count();
  if (Team.size == Rounded || Team.size == threadLimit())
    return __nvvm_barrier_sync_cnt(1, Rounded);
#endif
  syncInSoftware(Team.rank, Team.size);
}

void __kmpc_flush(Ident *) {
  __scoped_atomic_thread_fence(__ATOMIC_SEQ_CST, DeviceScope);
}

int32_t __kmpc_masked(Ident *, int32_t, int32_t Filter) {
  return currentPlace().rank == uint32_t(Filter);
}
int32_t __kmpc_master(Ident *, int32_t) { return currentPlace().rank == 0; }
int32_t __kmpc_single(Ident *, int32_t) { return currentPlace().rank == 0; }

// The choice of a thread leaves nothing to undo.
void __kmpc_end_masked(Ident *, int32_t) {}
void __kmpc_end_master(Ident *, int32_t) {}
void __kmpc_end_single(Ident *, int32_t) {}

/// Each thread passes a list of its own variables, which xteam-repair has put
/// where the others can reach them. The list itself is on the stack.
[[gnu::always_inline]] void
__kmpc_copyprivate(Ident *, int32_t, size_t ListBytes, void *List,
                   void (*Copy)(void *To, void *From), int32_t IsSource) {
  if (currentPlace().size == 1)
    return;
  void *Shared = nullptr;
  if (IsSource)
    broadcastList() = Shared =
        __builtin_memcpy(allocateOrFail(ListBytes), List, ListBytes);
  __kmpc_barrier(nullptr, 0);
  if (!IsSource)
    Copy(List, broadcastList());
  __kmpc_barrier(nullptr, 0);
  if (IsSource)
    release(Shared, ListBytes);
}

// Cancellation is off on the device, as omp_get_cancellation reports, and then
// OpenMP has these constructs ignored.
int32_t __kmpc_cancel(Ident *, int32_t, int32_t) { return 0; }
int32_t __kmpc_cancellationpoint(Ident *, int32_t, int32_t) { return 0; }
int32_t __kmpc_cancel_barrier(Ident *Location, int32_t Thread) {
  __kmpc_barrier(Location, Thread);
  return 0;
}

} // extern "C"
