// The arithmetic of one cell of the advection workload. Its twin includes this
// too, so that both do the same work.

#ifndef XTEAM_BENCH_ADVECTION_H
#define XTEAM_BENCH_ADVECTION_H

#include <cmath>

#ifdef __CUDACC__
#define CELL_FUNCTION __device__ inline
#else
#define CELL_FUNCTION inline
#endif

/// The cells at each edge of the grid that are only read.
constexpr int AdvectionHalo = 2;

struct Fluxes {
  double Mass, Heat;
};

/// The value that leaves the donor cell. Its slope is limited, and is zero at a
/// peak or a trough, so that the scheme makes no new ones.
CELL_FUNCTION double faceValue(double Upwind, double Donor, double Downwind,
                               double Courant, double Stretch) {
  double Behind = Donor - Upwind, Ahead = Downwind - Donor;
  if (Behind * Ahead <= 0)
    return Donor;
  double Harmonic = 2 * Behind * Ahead / (Behind + Stretch * Ahead);
  double Bound = 2 * std::fmin(std::fabs(Behind), std::fabs(Ahead));
  if (std::fabs(Harmonic) > Bound)
    Harmonic = Ahead > 0 ? Bound : -Bound;
  return Donor + 0.5 * (1 - Courant) * Harmonic;
}

/// What crosses the left face of cell At, which is in the given column. Density
/// and Volume hold deviations from a mean of 2, and Spacing has one value for
/// each column.
CELL_FUNCTION Fluxes advect(const double *Density, const double *Heat,
                            const double *Flow, const double *Volume,
                            const float *Spacing, int At, int Column,
                            int Width) {
  double Swept = 0.25 * (Flow[At - Width] + 2 * Flow[At] + Flow[At + Width]);
  int Upwind = 1, Donor = 0, Downwind = -1;
  if (Swept > 0) {
    Upwind = -2;
    Donor = -1;
    Downwind = 0;
  }
  double Stretch =
      (4.0 + Spacing[Column + Upwind]) / (4.0 + Spacing[Column + Downwind]);
  double DonorVolume = 2 + Volume[At + Donor];
  double DonorMass = (2 + Density[At + Donor]) * DonorVolume;

  double Mass =
      Swept * (2 + faceValue(Density[At + Upwind], Density[At + Donor],
                             Density[At + Downwind],
                             std::fabs(Swept) / DonorVolume, Stretch));
  return {Mass, Mass * faceValue(Heat[At + Upwind], Heat[At + Donor],
                                 Heat[At + Downwind],
                                 std::fabs(Mass) / DonorMass, Stretch)};
}

#endif
