// Barriers, and the constructs that pick one thread of a team.

#include "constructs/RegionBarrier.h"
#include "support/Heap.h"
#include "support/State.h"

using namespace xteam::device;
using namespace xteam::detail;

XTEAM_TEAM_VARIABLE(void *, broadcastList)

extern "C" {

void __kmpc_barrier(Ident *, int32_t) {
  const place Team = currentPlace();
  if (Team.size == 1)
    return;
  if (Team.size == hardwareThreads())
    return syncLiveThreads();
  syncPartOfTeam(Team);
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

/// Each thread passes a list of its own variables, which xteam-copyprivate has
/// put where the others can reach them. The list itself is on the stack.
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
