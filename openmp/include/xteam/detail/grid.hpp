// The levels of the combination tree that span teams. Each team leaves its
// value in a slot, and the team that arrives last combines them all.

#ifndef XTEAM_DETAIL_GRID_HPP
#define XTEAM_DETAIL_GRID_HPP

#include "team.hpp"

namespace xteam::detail {

/// Releases this thread's writes and counts it. The last of `count` acquires
/// those of the others, and clears the counter.
XTEAM_DEVICE bool count_arrival(uint32_t *arrived, uint32_t count) {
#if XTEAM_ON_GPU && defined(__NVPTX__)
  // Clang drops the order of an atomic here, and a second fence is slow.
  uint32_t earlier;
  asm volatile("atom.acq_rel.gpu.add.u32 %0, [%1], %2;"
               : "=r"(earlier)
               : "l"(arrived), "r"(1)
               : "memory");
  if (earlier != count - 1)
    return false;
#else
  fence_device<__ATOMIC_RELEASE>();
  if (__scoped_atomic_fetch_add(arrived, 1U, __ATOMIC_RELAXED,
                                __MEMORY_SCOPE_DEVICE) != count - 1)
    return false;
  fence_device<__ATOMIC_ACQUIRE>();
#endif
  __scoped_atomic_store_n(arrived, 0U, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
  return true;
}

/// Counts this team as arrived, and says whether it is the last of `teams`. The
/// last team sees all that the first thread of any other team had written or
/// seen. `*arrived` is zero before and after. All threads of the team must
/// call.
XTEAM_DEVICE bool arrive(uint32_t *arrived, uint32_t teams, place team) {
  // A temporary, as explained in value.hpp.
  uint32_t &&is_last = team.rank == 0 && count_arrival(arrived, teams);
  // Its barrier passes what thread 0 acquired on to the team.
  broadcast_words(&is_last, 1, team);
  return is_last != 0;
}

/// Leaves in thread 0 the reduction of `count` slots from `first` on, which it
/// overwrites. All threads of the team must call.
template <class Accumulator>
XTEAM_DEVICE void reduce_slots(Accumulator &accumulator, place team,
                               uint32_t first, uint32_t count) {
  // Each thread takes a whole subtree, so the team's size cannot move a bit.
  uint32_t height = 0;
  while (((count - 1) >> height) >= team.size)
    ++height;
  const uint32_t subtrees = ((count - 1) >> height) + 1;
  if (team.rank < subtrees) {
    const uint32_t skipped = team.rank << height;
    const uint32_t rest = count - skipped;
    const uint32_t leaves = rest >> height ? 1U << height : rest;
    const uint32_t root = first + skipped;
#pragma nounroll
    for (uint32_t distance = 1; distance < leaves; distance *= 2)
#pragma nounroll
      for (uint32_t i = 0; i + distance < leaves; i += 2 * distance) {
        accumulator.load(root + i);
        accumulator.combine_with(root + i + distance);
        accumulator.store(root + i);
      }
    accumulator.load(root);
  }
  reduce_team(accumulator, team, subtrees);
}

/// Reduces the values that the teams hold in their first threads. Returns true
/// in the one thread that then holds the result. There must be a slot for each
/// team, and all threads of all teams must call.
template <class Accumulator>
XTEAM_DEVICE bool reduce_grid(Accumulator &accumulator, place team, place grid,
                              uint32_t *arrived) {
  if (grid.size > 1) {
    if (team.rank == 0)
      accumulator.store(grid.rank);
    if (!arrive(arrived, grid.size, team))
      return false;
    reduce_slots(accumulator, team, 0, grid.size);
  }
  return team.rank == 0;
}

} // namespace xteam::detail

#endif
