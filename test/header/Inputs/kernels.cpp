// One function for each primitive of the header, for tests that read the code.

#include <xteam/grid.hpp>

#ifdef _OPENMP
#pragma omp begin declare target
#endif

namespace wave = xteam::wave;

struct Triple {
  double X, Y, Z;
};

static Triple nearer(Triple A, Triple B) { return B.Z < A.Z ? B : A; }

extern "C" {

uint32_t place() { return wave::rank() * wave::size() + wave::present(); }
xteam::lane_mask vote(bool Vote) { return wave::ballot(Vote); }
double shuffle(double X, uint32_t By) { return wave::shuffle_down(X, By); }
float waveSum(float X) { return wave::reduce(X, xteam::plus()); }
int subWaveMax(int X) { return wave::all_reduce(X, xteam::maximum(), 4); }
float activeSum(float X) { return wave::reduce_active(X, xteam::plus()); }
double teamSum(double X) { return xteam::team::all_reduce(X, xteam::plus()); }

bool gridNearest(Triple &Point, Triple *Slots, uint32_t *Arrived) {
  return xteam::grid::reduce(
      Point, [](Triple A, Triple B) { return nearer(A, B); }, {Slots, Arrived});
}
}

#ifdef _OPENMP
#pragma omp end declare target
#endif
