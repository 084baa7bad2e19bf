// On the host a wave, a team and a grid are one thread, and the bounds on the
// wave size hold for every device.

// RUN: clang++ -std=c++17 -Wall -Wextra -Werror -I%xteam_build/include %s -o %t
// RUN: %t

#include <assert.h>
#include <xteam/grid.hpp>

namespace wave = xteam::wave;

static_assert(wave::min_size() == 1 && wave::max_size() == 64);
static_assert(sizeof(xteam::lane_mask) == 8);

int main() {
  assert(wave::size() == 1 && wave::lane() == 0 && wave::present() == 1);
  assert(wave::ballot(true) == 1 && wave::ballot(false) == 0);
  assert(wave::shuffle_down(2.5, 1) == 2.5);
  assert(wave::all_reduce(3, xteam::plus()) == 3);
  assert(wave::reduce_active(4, xteam::minimum()) == 4);
  assert(xteam::team::all_reduce(5, xteam::plus()) == 5);

  int Value = 6, Slot = 0;
  uint32_t Arrived = 0;
  const bool HasResult =
      xteam::grid::reduce(Value, xteam::plus(), {&Slot, &Arrived});
  assert(HasResult && Value == 6 && Arrived == 0);
}
