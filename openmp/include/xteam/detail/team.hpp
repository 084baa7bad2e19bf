// The levels of the combination tree that span the waves of a team.

#ifndef XTEAM_DETAIL_TEAM_HPP
#define XTEAM_DETAIL_TEAM_HPP

#include "wave.hpp"

namespace xteam::detail {

/// Scratch has room for this many waves. A team with more, which takes waves of
/// under 32 lanes, passes through it in turns, as do long values.
inline constexpr uint32_t scratch_waves = 32;
inline constexpr uint32_t scratch_words = 16;

/// Every use starts with a barrier, which ends the use before it.
XTEAM_DEVICE word *team_scratch() {
  XTEAM_SHARED static uint32_t scratch[scratch_words * scratch_waves]
      __attribute__((aligned(16)));
  // By rvalue reference, as explained in value.hpp.
  auto &&words = static_cast<decltype(scratch) &&>(scratch);
  // Only a C cast may leave an address space.
  return (word *)words;
}

/// Moves `count` words through the scratch, from the thread that sends to a
/// slot to those that receive from it. All threads of the team must call.
template <void (*sync)() = sync_team>
XTEAM_DEVICE void exchange_words(word *words, uint32_t count,
                                 uint32_t send_slot, uint32_t receive_slot) {
  word *scratch = team_scratch();
  for (uint32_t first = 0; first < count; first += scratch_words) {
    sync();
    if (send_slot < scratch_waves)
      for (uint32_t i = 0; i < scratch_words; ++i)
        if (first + i < count)
          scratch[i * scratch_waves + send_slot] = words[first + i];
    sync();
    if (receive_slot < scratch_waves)
      for (uint32_t i = 0; i < scratch_words; ++i)
        if (first + i < count)
          words[first + i] = scratch[i * scratch_waves + receive_slot];
  }
}

/// A slot number that makes a thread neither send nor receive.
inline constexpr uint32_t no_slot = ~0U;

/// An accumulator's `gather` for a value of `count` words. Part of a team
/// brings its own barrier.
template <void (*sync)() = sync_team>
XTEAM_DEVICE void gather_words(word *words, uint32_t count, place team,
                               uint32_t waves) {
  const bool leads = team.rank % lane_count() == 0;
  // A turn overwrites only values that it or an earlier turn has sent.
  uint32_t first = 0;
  do {
    exchange_words<sync>(words, count,
                         leads ? team.rank / lane_count() - first : no_slot,
                         team.rank < waves ? team.rank - first : no_slot);
    first += scratch_waves;
  } while (first * lane_count() < max_team_size && first < waves);
}

/// Gives every thread the words of thread 0. All threads of the team must call.
XTEAM_DEVICE void broadcast_words(word *words, uint32_t count, place team) {
  if (team.size > 1)
    exchange_words(words, count, team.rank == 0 ? 0 : no_slot, 0);
}

/// The caller's wave, as a group.
XTEAM_DEVICE lane_group wave_in(place team) {
  const uint32_t lanes = lane_count();
  const uint32_t lane = team.rank % lanes;
  const uint32_t present = team.size - (team.rank - lane);
  // A mask may name lanes that do not exist, and a constant one is faster.
  return {first_lanes(team.is_whole || present > lanes ? lanes : present), lane,
          lanes};
}

/// Leaves in thread 0 the reduction of the first `count` threads. All threads
/// of the team must call. `spacing` is as in reduce_lanes.
template <class Accumulator>
XTEAM_DEVICE void reduce_team(Accumulator &accumulator, place team,
                              uint32_t count, uint32_t spacing = 1) {
  if (team.size == 1)
    return;
  const uint32_t lanes = lane_count();
  const lane_group wave = wave_in(team);
  const uint32_t wave_start = team.rank - wave.lane;
  for (;; spacing = 1) {
    if (wave_start < count)
      reduce_lanes(accumulator, wave, count - wave_start, spacing);
    if (count <= lanes)
      return;
    count = (count + lanes - 1) / lanes;
    accumulator.gather(team, count);
  }
}

} // namespace xteam::detail

#endif
