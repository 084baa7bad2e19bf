// The threads that stand for one of the program's teams in a fused kernel.

#ifndef XTEAM_DEVICE_FUSED_GROUP_H
#define XTEAM_DEVICE_FUSED_GROUP_H

#include "FusedRuntime.h"
#include "xteam/detail/team.hpp"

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

XTEAM_DEVICE place group(uint32_t Width) {
  return Width == abi::WholeTeam ? team()
                                 : place{team().rank & (Width - 1), Width};
}

/// For a group that is not the whole team.
XTEAM_DEVICE lane_group lanesOfGroup(uint32_t Width) {
  const uint32_t Lane = team().rank % lane_count();
  return {first_lanes(Width) << (Lane & -Width), Lane, Width};
}

} // namespace xteam::fused

#endif
