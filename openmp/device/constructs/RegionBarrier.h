// The barrier of a parallel region that has only the first threads of a team.
// The team's own barrier holds the others meanwhile.

#ifndef XTEAM_DEVICE_CONSTRUCTS_REGIONBARRIER_H
#define XTEAM_DEVICE_CONSTRUCTS_REGIONBARRIER_H

#include "support/State.h"

namespace xteam::device {

#ifdef __NVPTX__

// A second hardware barrier serves, but it counts only whole warps. So the idle
// lanes of the region's last warp escort it: they attend each of its barriers,
// until they learn at one that it has ended.

XTEAM_TEAM_VARIABLE(bool, regionHasEnded)

XTEAM_DEVICE bool hasEscort(uint32_t Threads) {
  return Threads > lane_count() && Threads % lane_count() &&
         Threads < threadLimit();
}

XTEAM_DEVICE void meetWarps(uint32_t Threads) {
  const uint32_t WholeWarps = (Threads + lane_count() - 1) & -lane_count();
  guardUnalignedBarrier();
  __nvvm_barrier_sync_cnt(1, WholeWarps);
}

/// A barrier that takes a vote would do in one step, but lanes of one warp
/// fault if they come to it from different functions.
XTEAM_DEVICE bool meetEscort(uint32_t Threads) {
  meetWarps(Threads);
  const bool HasEnded = regionHasEnded();
  meetWarps(Threads);
  return HasEnded;
}

XTEAM_DEVICE void syncWaves(detail::place Region) {
  if (hasEscort(Region.size))
    meetEscort(Region.size);
  else
    meetWarps(Region.size);
}

/// All threads of the region call this last.
XTEAM_DEVICE void leaveRegion(uint32_t Threads) {
  if (!hasEscort(Threads))
    return;
  if (hardwareThread() == 0)
    regionHasEnded() = true;
  meetEscort(Threads);
  if (hardwareThread() == 0)
    regionHasEnded() = false;
}

/// All other threads that could have been in it call this instead.
XTEAM_DEVICE void sitOutRegion(uint32_t Threads) {
  if (hasEscort(Threads) &&
      hardwareThread() / lane_count() == Threads / lane_count())
    while (!meetEscort(Threads))
      ;
}

XTEAM_DEVICE void setUpRegionBarrier() { regionHasEnded() = false; }

#else

XTEAM_TEAM_VARIABLE(uint32_t, arrivedWaves)

/// One lane of each wave adds to a counter; the additions come to 2^31, so its
/// top bit flips when the last wave arrives.
XTEAM_DEVICE void syncWaves(detail::place Region) {
  constexpr uint32_t TopBit = 1U << 31;
  const uint32_t WaveStart = Region.rank & -lane_count();
  const detail::lane_mask Wave =
      detail::first_lanes(min(Region.size - WaveStart, lane_count()));
  detail::sync_lanes(Wave);
  if (Region.rank == WaveStart) {
    const uint32_t OtherWaves = (Region.size - 1) / lane_count();
    releaseFence<TeamScope>();
    const uint32_t Before = __scoped_atomic_fetch_add(
        &arrivedWaves(), WaveStart ? 1 : TopBit - OtherWaves, __ATOMIC_RELAXED,
        TeamScope);
    while (!((loadRelaxed<TeamScope>(&arrivedWaves()) ^ Before) & TopBit))
      pause();
    acquireFence<TeamScope>();
  }
  detail::sync_lanes(Wave);
}

XTEAM_DEVICE void leaveRegion(uint32_t) {}
XTEAM_DEVICE void sitOutRegion(uint32_t) {}
XTEAM_DEVICE void setUpRegionBarrier() { arrivedWaves() = 0; }

#endif

/// All threads of the region must call.
XTEAM_DEVICE void syncPartOfTeam(detail::place Region) {
  if (Region.size <= lane_count())
    detail::sync_lanes(detail::first_lanes(Region.size));
  else
    syncWaves(Region);
}

} // namespace xteam::device

#endif
