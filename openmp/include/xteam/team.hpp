// Reductions over a team: a CUDA block, a HIP work-group, or all threads of an
// OpenMP team in a bare or SPMD kernel. On the host a team is one thread.
//
// The tree runs over thread ranks, so the bits depend on the team's size but
// not on the wave size. Teams have up to 1024 threads, in up to three
// dimensions.

#ifndef XTEAM_TEAM_HPP
#define XTEAM_TEAM_HPP

#include "wave.hpp"

namespace xteam::team {

/// This thread's number in its team, with x running fastest.
XTEAM_DEVICE uint32_t rank() { return detail::thread_in_team().rank; }

XTEAM_DEVICE uint32_t size() { return detail::thread_in_team().size; }

/// Promises that the team has `threads` threads along x and one along y and z.
/// The calls that follow then lose their code for other shapes.
XTEAM_DEVICE void assume_size(uint32_t threads) {
  detail::assume_team_size(threads);
}

// All threads of the team must make each of the next calls, at the same place
// in the program. One may follow another without a barrier between.

/// Waits for the team, and orders its memory accesses.
XTEAM_DEVICE void sync() { detail::sync_team(); }

/// Thread 0 gets the result; the others get unspecified values.
template <class T, class Combine>
XTEAM_DEVICE T reduce(T value, Combine combine) {
  auto &&accumulator = detail::value_accumulator<T, Combine>{value, combine};
  detail::reduce_whole_team(accumulator, detail::thread_in_team());
  return accumulator.value;
}

/// Every thread gets the value of thread 0.
template <class T> XTEAM_DEVICE T broadcast(T value) {
  auto &&moved = detail::as_words<T>(value);
  detail::broadcast_words(moved.words, moved.count, detail::thread_in_team());
  return detail::from_words<T>(moved.words);
}

/// Every thread gets the result.
template <class T, class Combine>
XTEAM_DEVICE T all_reduce(T value, Combine combine) {
  return team::broadcast(team::reduce(value, combine));
}

} // namespace xteam::team

#endif
