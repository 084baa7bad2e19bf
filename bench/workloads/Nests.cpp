// The kinds that sweep the interior of a grid under a collapse clause.

#include "Advection.h"
#include "Shapes.h"
#include "Workload.h"

#include <cmath>

/// The contiguous index is outermost, as in code that came from Fortran.
static void smoothPlane(const Data *Arrays, long N, void *Result) {
  int Width = planeOf(N).X, Height = planeOf(N).Y;
  const float *Old = Arrays->Floats;
  float *New = Arrays->FloatsOut;
  double Error = 0;
#pragma omp target teams distribute parallel for collapse(2)                   \
    reduction(+ : Error)
  for (int X = 1; X < Width - 1; ++X)
    for (int Y = 1; Y < Height - 1; ++Y) {
      int At = X + Y * Width;
      float Mean = 0.25F * (Old[At - 1] + Old[At + 1] + Old[At - Width] +
                            Old[At + Width]);
      New[At] = Mean;
      Error += (Mean - Old[At]) * (Mean - Old[At]);
    }
  store(Result, Error);
}

/// The sum is of the steps, so that every call has the same result.
static void updateInterior(const Data *Arrays, long N, void *Result) {
  int Width = planeOf(N).X, Height = planeOf(N).Y;
  const double *Direction = Arrays->X;
  double *U = Arrays->Z;
  double Moved = 0;
#pragma omp target teams distribute parallel for collapse(2)                   \
    reduction(+ : Moved)
  for (int Y = 1; Y < Height - 1; ++Y)
    for (int X = 1; X < Width - 1; ++X) {
      double Step = 0.5 * Direction[Y * Width + X];
      U[Y * Width + X] += Step;
      Moved += Step * Step;
    }
  store(Result, Moved);
}

static void diffuseSolid(const Data *Arrays, long N, void *Result) {
  int Width = solidOf(N).X, Height = solidOf(N).Y, Depth = solidOf(N).Z;
  const float *Old = Arrays->Floats;
  float *New = Arrays->FloatsOut;
  float Largest = 0;
#pragma omp target teams distribute parallel for collapse(3)                   \
    reduction(max : Largest)
  for (int Z = 1; Z < Depth - 1; ++Z)
    for (int Y = 1; Y < Height - 1; ++Y)
      for (int X = 1; X < Width - 1; ++X) {
        int Plane = Width * Height, At = Z * Plane + Y * Width + X;
        float Change = 0.125F * (Old[At - 1] + Old[At + 1] + Old[At - Width] +
                                 Old[At + Width] + Old[At - Plane] +
                                 Old[At + Plane] - 6 * Old[At]);
        New[At] = Old[At] + Change;
        Largest = std::fmax(Largest, std::fabs(Change));
      }
  store(Result, Largest);
}

std::vector<Workload> nestWorkloads() {
  return {
      storing({"stencil-2d", smoothPlane, 8, "d"}),
      storing({"grid-update", updateInterior, 24, "d"}),
      storing({"stencil-3d", diffuseSolid, 8, "f"}),
  };
}

static void advectPlane(const Data *Arrays, long N, void *Result) {
  int Width = planeOf(N).X, Height = planeOf(N).Y;
  const double *Density = Arrays->X, *Heat = Arrays->X + N;
  const double *Flow = Arrays->Y, *Volume = Arrays->Y + N;
  const float *Spacing = Arrays->Floats;
  double *MassFlux = Arrays->Z, *HeatFlux = Arrays->Z + N;
  double Total = 0;
#pragma omp target teams distribute parallel for collapse(2)                   \
    reduction(+ : Total)
  for (int Y = AdvectionHalo; Y < Height - AdvectionHalo; ++Y)
    for (int X = AdvectionHalo; X < Width - AdvectionHalo; ++X) {
      int At = Y * Width + X;
      Fluxes Face = advect(Density, Heat, Flow, Volume, Spacing, At, X, Width);
      MassFlux[At] = Face.Mass;
      HeatFlux[At] = Face.Heat;
      Total += Face.Heat;
    }
  store(Result, Total);
}

std::vector<Workload> largeBodyWorkloads() {
  return {storing({"advection", advectPlane, 48, "d"})};
}
