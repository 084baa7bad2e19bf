// The threads that stand for one of the program's teams in a fused kernel.

#ifndef XTEAM_DEVICE_FUSED_GROUP_H
#define XTEAM_DEVICE_FUSED_GROUP_H

#include "Runtime.h"
#include "xteam/detail/grid.hpp"

/// xteam-reduce calls these, mostly with constants, and inlines them at the
/// device link.
#define FUSED_ENTRY extern "C" [[gnu::always_inline]]

namespace xteam::fused {

using namespace detail;

// Fused kernels are launched in one dimension.
XTEAM_DEVICE place team() {
  return {__gpu_thread_id_x(), __gpu_num_threads_x(), true};
}
XTEAM_DEVICE place grid() { return {__gpu_block_id_x(), __gpu_num_blocks_x()}; }

// Where `Parts` consecutive teams share each row, the last of them to finish
// stands for them all.
XTEAM_DEVICE place gridOfRows(uint32_t Parts) {
  return Parts == 1 ? grid() : place{grid().rank / Parts, grid().size / Parts};
}
XTEAM_DEVICE place partOfRow(uint32_t Parts) {
  return {Parts == 1 ? 0 : grid().rank % Parts, Parts};
}

/// As `team`, for code in a loop over rows. LLVM would move all that is
/// computed from the thread's number out of that loop, and then run out of
/// registers.
XTEAM_DEVICE place teamHere() {
  place Team = team();
#ifdef __NVPTX__
  asm volatile("" : "+r"(Team.rank));
#endif
  return Team;
}

XTEAM_DEVICE place groupIn(place Team, uint32_t Width) {
  return Width == abi::WholeTeam ? Team : place{Team.rank & (Width - 1), Width};
}
XTEAM_DEVICE place group(uint32_t Width) { return groupIn(team(), Width); }

/// Whether this is the first thread of the last of `Teams` to call.
XTEAM_DEVICE bool isLastThread(uint32_t *Arrived, uint32_t Teams) {
  sync_team();
  return team().rank == 0 &&
         (Teams == 1 || arrive(Arrived, Teams, place{0, 1}));
}

/// Calls `Collective` with the lanes of a group that is not the whole team.
template <class Function>
XTEAM_DEVICE void withLanes(uint32_t Width, Function Collective) {
  const uint32_t Lane = teamHere().rank % lane_count();
  const lane_mask Wave = first_lanes(lane_count());
  // Groups that arrive together can go as one wave, with a constant mask.
  // NVIDIA checks any other mask lane by lane.
  if (__gpu_lane_mask() == Wave)
    Collective(lane_group{Wave, Lane, Width});
  else
    Collective(lane_group{first_lanes(Width) << (Lane & -Width), Lane, Width});
}

} // namespace xteam::fused

#endif
