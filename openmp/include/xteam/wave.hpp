// Waves of any size, for device code in OpenMP, CUDA and HIP. On the host a
// wave is one thread.
//
// A wave is size() consecutive threads of a team; the last one may be partial.
// Values are of any trivially copyable type. Reductions call
// `combine(left, right)` along one fixed tree over lane numbers, so they give
// the same bits on every run, and the combiner need not be commutative.

#ifndef XTEAM_WAVE_HPP
#define XTEAM_WAVE_HPP

#include "combiners.hpp"
#include "detail/short_values.hpp"

namespace xteam {

/// Bit N stands for lane N. It has 64 bits on every target.
using lane_mask = detail::lane_mask;

XTEAM_DEVICE lane_mask lane_bit(uint32_t lane) { return lane_mask{1} << lane; }

XTEAM_DEVICE uint32_t count_lanes(lane_mask lanes) {
  return __builtin_popcountll(lanes);
}

/// `lanes` must not be empty.
XTEAM_DEVICE uint32_t first_lane(lane_mask lanes) {
  return __builtin_ctzll(lanes);
}

namespace wave {

/// The number of lanes in a full wave. The compiler folds it wherever the
/// target fixes it. Host code asks xteam::wave_size(device) instead.
XTEAM_DEVICE uint32_t size() { return detail::lane_count(); }

// Bounds of size(), for sizing storage. The host's hold for every device too.
#if !XTEAM_ON_GPU || defined(__SPIRV__) || defined(XTEAM_ANY_WAVE_SIZE)
constexpr uint32_t min_size() { return 1; }
#else
constexpr uint32_t min_size() { return 32; }
#endif
#if XTEAM_ON_GPU && defined(__NVPTX__)
constexpr uint32_t max_size() { return 32; }
#else
constexpr uint32_t max_size() { return detail::max_lanes; }
#endif

/// This thread's number in its wave.
XTEAM_DEVICE uint32_t lane() { return detail::lane_id(); }

/// This wave's number in its team.
XTEAM_DEVICE uint32_t rank() { return detail::thread_in_team().rank / size(); }

/// How many lanes this wave really has.
XTEAM_DEVICE uint32_t present() {
  const uint32_t rest = detail::thread_in_team().size - rank() * size();
  return rest < size() ? rest : size();
}

/// Lanes 0 to size() - 1. A mask may name lanes that a partial wave lacks.
XTEAM_DEVICE lane_mask all_lanes() { return detail::first_lanes(size()); }

/// The lanes that execute this call together. On NVIDIA GPUs they may be fewer
/// than took the branch; a ballot before the branch names them all.
XTEAM_DEVICE lane_mask active_lanes() { return detail::active_lanes(); }

// All of `lanes` must make each of the next calls together, with the same mask.

/// The lanes whose vote is true; every caller gets it.
XTEAM_DEVICE lane_mask ballot(bool vote, lane_mask lanes = all_lanes()) {
  return detail::ballot(lanes, vote);
}

/// Waits for the others, and orders their memory accesses.
XTEAM_DEVICE void sync(lane_mask lanes = all_lanes()) {
  detail::sync_lanes(lanes);
}

/// The value of lane `source`, which may differ between callers. It is
/// unspecified if that lane does not call.
template <class T>
XTEAM_DEVICE T shuffle(T value, uint32_t source,
                       lane_mask lanes = all_lanes()) {
  return detail::shuffle_value(lanes, value, source % size());
}

/// The value of lane() + distance, or the caller's own past the end of a wave.
template <class T>
XTEAM_DEVICE T shuffle_down(T value, uint32_t distance,
                            lane_mask lanes = all_lanes()) {
  return shuffle(value, distance < size() - lane() ? lane() + distance : lane(),
                 lanes);
}

/// The value of lane() - distance, or the caller's own before the first lane.
template <class T>
XTEAM_DEVICE T shuffle_up(T value, uint32_t distance,
                          lane_mask lanes = all_lanes()) {
  return shuffle(value, distance <= lane() ? lane() - distance : lane(), lanes);
}

/// The value of lane() ^ bits.
template <class T>
XTEAM_DEVICE T shuffle_xor(T value, uint32_t bits,
                           lane_mask lanes = all_lanes()) {
  return shuffle(value, lane() ^ bits, lanes);
}

/// The caller's sub-wave: the aligned run of `width` lanes that holds it. A
/// width that is not a power of two up to size() traps.
XTEAM_DEVICE lane_mask sub_wave(uint32_t width) {
  if (width - 1 >= size() || (width & (width - 1)))
    __builtin_trap();
  return width == size() ? all_lanes()
                         : detail::first_lanes(width) << (lane() & -width);
}

/// Reduces each sub-wave of `width` lanes, by default the whole wave. All lanes
/// of the caller's sub-wave must call, and other sub-waves need not. Its first
/// lane gets the result; the others get unspecified values.
template <class T, class Combine>
XTEAM_DEVICE T reduce(T value, Combine combine, uint32_t width = size()) {
  auto &&accumulator = detail::value_accumulator<T, Combine>{value, combine};
  detail::reduce_present_lanes(accumulator, {sub_wave(width), lane(), width},
                               detail::thread_in_team());
  return accumulator.value;
}

/// As reduce, but every caller gets the result.
template <class T, class Combine>
XTEAM_DEVICE T all_reduce(T value, Combine combine, uint32_t width = size()) {
  return shuffle(wave::reduce(value, combine, width), lane() & -width,
                 sub_wave(width));
}

/// Reduces over any set of lanes, by default those that are active in a
/// divergent branch. All these lanes must call, and each gets the
/// result. Its bits depend on the values and the mask alone. No team barrier is
/// involved.
template <class T, class Combine>
XTEAM_DEVICE T reduce_active(T value, Combine combine,
                             lane_mask lanes = active_lanes()) {
  auto &&accumulator = detail::value_accumulator<T, Combine>{value, combine};
  // A ballot drops the lanes that a partial wave lacks.
  lanes = ballot(true, lanes);
  detail::reduce_scattered_lanes(accumulator, lanes, lane());
  return shuffle(accumulator.value, first_lane(lanes), lanes);
}

} // namespace wave
} // namespace xteam

#endif
