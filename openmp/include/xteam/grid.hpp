// The reduction over all threads of a launch. It includes the rest of the
// device header.

#ifndef XTEAM_GRID_HPP
#define XTEAM_GRID_HPP

#include "detail/grid.hpp"
#include "team.hpp"

namespace xteam::grid {

/// This team's number in the grid, with x running fastest.
XTEAM_DEVICE uint32_t team_rank() { return detail::team_in_grid().rank; }

XTEAM_DEVICE uint32_t team_count() { return detail::team_in_grid().size; }

/// Device memory that belongs to one reduction of one launch at a time.
template <class T> struct scratch {
  /// One for each team, with any content.
  T *slots;
  /// Zero before the reduction, and zero again after it.
  uint32_t *arrived;
};

/// Reduces `value` over the grid. All threads of all teams must call, as for
/// team::reduce. Returns true in one thread, of whichever team comes last, and
/// leaves the result in that thread's `value`. No team waits for another, so
/// any number of teams will do. The bits depend on the launch's shape alone.
template <class T, class Combine>
[[nodiscard]] XTEAM_DEVICE bool reduce(T &value, Combine combine,
                                       scratch<T> memory) {
  auto &&accumulator = detail::value_accumulator<T, Combine>{
      team::reduce(value, combine), combine, memory.slots};
  const bool has_result =
      detail::reduce_grid(accumulator, detail::thread_in_team(),
                          detail::team_in_grid(), memory.arrived);
  if (has_result)
    value = accumulator.value;
  return has_result;
}

} // namespace xteam::grid

#endif
