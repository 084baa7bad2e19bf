// The barrier of a parallel region that has only the first threads of a team.

#ifndef XTEAM_DEVICE_CONSTRUCTS_REGIONBARRIER_H
#define XTEAM_DEVICE_CONSTRUCTS_REGIONBARRIER_H

#include "support/State.h"

namespace xteam::device {

#ifdef __NVPTX__

// The other threads escort the region: they attend each of its barriers, up to
// one that ends it. A second hardware barrier could count only whole warps, and
// racecheck confuses two that are pending at once.

struct Escort {
  /// Barriers use the two slots in turn, so that thread 0 can set the next one
  /// while others read the last.
  bool Ends[2];
  uint8_t NextSlot;
};
XTEAM_TEAM_VARIABLE(Escort, escort)

XTEAM_DEVICE bool hasEscort(uint32_t Threads) {
  return Threads > lane_count() && Threads < hardwareThreads();
}

/// One thread calls this before the barrier that starts the region.
XTEAM_DEVICE void prepareRegion(uint32_t Threads) {
  if (hasEscort(Threads))
    escort() = {};
}

XTEAM_DEVICE void syncWaves(detail::place Region) {
  if (Region.rank == 0)
    escort().NextSlot ^= 1;
  syncLiveThreads();
}

/// All threads of the region call this last.
XTEAM_DEVICE void leaveRegion(uint32_t Threads) {
  if (!hasEscort(Threads))
    return;
  if (hardwareThread() == 0)
    escort().Ends[escort().NextSlot] = true;
  syncLiveThreads();
}

/// All other threads that have not left the kernel call this instead.
XTEAM_DEVICE void sitOutRegion(uint32_t Threads) {
  if (!hasEscort(Threads))
    return;
  uint32_t Slot = 1;
  do
    syncLiveThreads();
  while (!escort().Ends[Slot ^= 1]);
}

#else

// The idle lanes of a wave cannot attend a barrier, so the other threads wait
// at the hardware's, and the region has one in software.

XTEAM_TEAM_VARIABLE(uint32_t, arrivedWaves)

XTEAM_DEVICE void prepareRegion(uint32_t) { arrivedWaves() = 0; }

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
