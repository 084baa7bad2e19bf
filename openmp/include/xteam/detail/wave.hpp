// The levels of the combination tree that lie inside a wave.
//
// There is one tree over thread numbers: at distance 1, 2, 4, ... a thread
// combines its value, on the left, with that of the thread so far above it. The
// wave size only decides where shuffles end and shared memory begins.
//
// The core is generic over an accumulator, which holds one thread's value:
//   pull(step)             wave:  see pull_step
//   gather(team, waves)    team:  thread w gets the value of the first thread
//                                 of wave w, for w < waves; all threads call
//   store(i), load(i)      grid:  copy the value to or from slot i
//   combine_with(i)        grid:  value = value op slot i

#ifndef XTEAM_DETAIL_WAVE_HPP
#define XTEAM_DETAIL_WAVE_HPP

#include "gpu.hpp"

namespace xteam::detail {

/// One level of the tree. All lanes of `mask` take part; those with `combines`
/// set value = value op (the value of lane + distance).
struct pull_step {
  lane_mask mask;
  uint32_t lane;
  uint32_t distance;
  bool combines;
  /// No lane that leads to the result has `combines` false.
  bool is_full = false;

  /// A lane with nothing to combine reads itself, never an absent lane.
  XTEAM_DEVICE uint32_t source() const {
    return combines ? lane + distance : lane;
  }
};

/// An aligned run of `width` lanes, a power of two, as seen by one of them.
struct lane_group {
  /// The lanes that call.
  lane_mask mask;
  uint32_t lane;
  uint32_t width;
};

/// Leaves in the group's first lane the reduction of its first `count` lanes.
/// With a `spacing`, a power of two, only every such lane holds a value.
template <class Accumulator>
XTEAM_DEVICE void reduce_lanes(Accumulator &accumulator, lane_group group,
                               uint32_t count, uint32_t spacing = 1) {
  const uint32_t rank = group.lane & (group.width - 1);
  const uint32_t end = count < group.width ? count : group.width;
  // A fixed trip count unrolls before the lane count is known.
#pragma unroll
  for (uint32_t distance = 1; distance < max_lanes; distance *= 2)
    if (distance >= spacing && distance < group.width &&
        distance < lane_count())
      accumulator.pull(pull_step{group.mask, group.lane, distance,
                                 rank + distance < end, end == group.width});
}

/// Leaves in the first lane of `mask` the reduction of all its lanes, which
/// must call. The tree is the same, with the other lanes' leaves cut off.
template <class Accumulator>
XTEAM_DEVICE void reduce_scattered_lanes(Accumulator &accumulator,
                                         lane_mask mask, uint32_t lane) {
  // The first lane of the mask in each subtree holds that subtree's value.
#pragma unroll
  for (uint32_t width = 1; width < max_lanes; width *= 2)
    if (width < lane_count()) {
      const uint32_t sibling = (lane | width) & -width;
      const lane_mask right = mask >> sibling & first_lanes(width);
      const bool combines = lane < sibling && right;
      accumulator.pull(pull_step{
          mask, lane, combines ? sibling + __builtin_ctzll(right) - lane : 0,
          combines});
    }
}

/// Copies the `count` words that lane `source` has in `from` to this lane's
/// `to`. All lanes of `mask` must call.
XTEAM_DEVICE void shuffle_words(word *to, const word *from, uint32_t count,
                                lane_mask mask, uint32_t source) {
  for (uint32_t i = 0; i < count; ++i)
    to[i] = shuffle_word(mask, from[i], source);
}

} // namespace xteam::detail

#endif
