// The routines of LLVM's <ompx.h>. None needs the runtime's state, so all work
// in `ompx_bare` kernels.

#include "support/Device.h"
#include "xteam/detail/value.hpp"

using namespace xteam::device;
using namespace xteam::detail;

/// A lane whose source lies past its group of `Width` lanes keeps its value.
template <class T>
XTEAM_DEVICE static T shuffleDown(lane_mask Mask, T Value, uint32_t Distance,
                                  uint32_t Width) {
  const uint32_t Lane = __gpu_lane_id();
  const bool Moves = Distance < Width - Lane % Width;
  return shuffle_value(Mask, Value, Moves ? Lane + Distance : Lane);
}

extern "C" {

int ompx_thread_id(int Dimension) { return __gpu_thread_id(Dimension); }
int ompx_block_dim(int Dimension) { return __gpu_num_threads(Dimension); }
int ompx_block_id(int Dimension) { return __gpu_block_id(Dimension); }
int ompx_grid_dim(int Dimension) { return __gpu_num_blocks(Dimension); }

// Barriers always order memory, whatever order is asked for.
void ompx_sync_block(int) { sync_team(); }
void ompx_sync_block_acq_rel() { sync_team(); }
void ompx_sync_block_divergent(int) { syncLiveThreads(); }

uint64_t ompx_ballot_sync(uint64_t Mask, int Vote) {
  return __gpu_ballot(Mask, Vote);
}

#define DEFINE_SHUFFLE(Suffix, T)                                              \
  T ompx_shfl_down_sync_##Suffix(uint64_t Mask, T Value, unsigned Distance,    \
                                 int Width) {                                  \
    return shuffleDown(Mask, Value, Distance, Width);                          \
  }
DEFINE_SHUFFLE(i, int)
DEFINE_SHUFFLE(f, float)
DEFINE_SHUFFLE(l, long)
DEFINE_SHUFFLE(d, double)

} // extern "C"
