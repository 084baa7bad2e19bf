// Quicker routes through the tree for values of a word or two. They cost more
// copies of the combiner, so the runtime does without.

#ifndef XTEAM_DETAIL_SHORT_VALUES_HPP
#define XTEAM_DETAIL_SHORT_VALUES_HPP

#include "value.hpp"

namespace xteam::detail {

template <class T> inline constexpr bool is_short = as_words<T>::count <= 2;

/// Reduces those lanes of the group that the team has.
template <class T, class Combine>
XTEAM_DEVICE void
reduce_present_lanes(value_accumulator<T, Combine> &accumulator,
                     lane_group group, place team) {
  // Most teams have only full groups, whose lanes need not test their ranks.
  if (is_short<T> && team.size % group.width == 0)
    reduce_lanes(accumulator, group, group.width);
  else
    reduce_lanes(accumulator, group, team.size - (team.rank & -group.width));
}

template <class T> XTEAM_DEVICE word *short_slot(uint32_t wave) {
  return static_cast<word *>(__builtin_assume_aligned(
      team_scratch() + wave * as_words<T>::count, sizeof(as_words<T>)));
}

/// The subtree over `width` slots from `first` on, of which those below `count`
/// hold values.
template <uint32_t width, class T, class Combine>
XTEAM_DEVICE T combine_scratch(Combine &combine, uint32_t first,
                               uint32_t count) {
  if constexpr (width == 1) {
    return from_words<T>(short_slot<T>(first));
  } else {
    T &&left = combine_scratch<width / 2, T>(combine, first, count);
    if (first + width / 2 >= count)
      return left;
    T &&right =
        combine_scratch<width / 2, T>(combine, first + width / 2, count);
    return combine(left, right);
  }
}

/// Leaves in thread 0 the reduction of the first `count` slots. They come out
/// of shared memory in a few loads, and one thread combines them sooner than a
/// wave can shuffle them, unless it must branch its way through many.
template <class T, class Combine>
XTEAM_DEVICE void reduce_short_slots(value_accumulator<T, Combine> &accumulator,
                                     place team, uint32_t count) {
  constexpr uint32_t few = 8;
  if (count <= few) {
    if (team.rank == 0)
      accumulator.value =
          combine_scratch<few, T>(accumulator.combine, 0, count);
  } else if (__builtin_constant_p(count) && __is_arithmetic(T)) {
    // With a record, this would take too many registers for a large team.
    if (team.rank == 0)
      accumulator.value =
          combine_scratch<scratch_waves, T>(accumulator.combine, 0, count);
  } else if (team.rank < lane_count()) {
    if (team.rank < count)
      accumulator.value = from_words<T>(short_slot<T>(team.rank));
    reduce_lanes(accumulator, wave_in(team), count);
  }
}

/// As reduce_team over all threads, with the same result.
template <class T, class Combine>
XTEAM_DEVICE void reduce_whole_team(value_accumulator<T, Combine> &accumulator,
                                    place team) {
  const uint32_t lanes = lane_count();
  if constexpr (is_short<T>) {
    if (lanes * scratch_waves >= max_team_size) {
      const lane_group wave = wave_in(team);
      sync_team();
      reduce_present_lanes(accumulator, wave, team);
      auto &&moved = as_words<T>(accumulator.value);
      if (wave.lane == 0)
        __builtin_memcpy(short_slot<T>(team.rank / lanes), moved.words,
                         sizeof(moved.words));
      sync_team();
      reduce_short_slots(accumulator, team, (team.size + lanes - 1) / lanes);
      return;
    }
  }
  reduce_team(accumulator, team, team.size);
}

} // namespace xteam::detail

#endif
