// A few reductions in plain OpenMP, each beside its value in closed form.

#include <xteam/device.h>

#include <algorithm>
#include <cstdio>
#include <omp.h>
#include <vector>

static bool report(const char *Name, double Result, double Expected) {
  std::printf("  %-16s result %-14.0f expected %-14.0f %s\n", Name, Result,
              Expected, Result == Expected ? "ok" : "WRONG");
  return Result == Expected;
}

int main(int Argc, char **Argv) {
  if (omp_get_num_devices() == 0) {
    std::fputs("demo: no device can run this program\n", stderr);
    return 1;
  }
  const int Device = omp_get_default_device();
  std::printf("device %d (%s), wave size %d\n", Device,
              Argc > 1 ? Argv[1] : "GPU", xteam_wave_size(Device));

  constexpr int Count = 1000000;
  std::vector<double> Values(Count);
  double *X = Values.data();
  for (int I = 0; I < Count; ++I)
    X[I] = I + 1;

  double Sum = 0;
  double Dot = 0;
  double Largest = 0;
  int Bins[10] = {};
#pragma omp target data map(to : X[0 : Count])
  {
#pragma omp target teams distribute parallel for reduction(+ : Sum)
    for (int I = 0; I < Count; ++I)
      Sum += X[I];

#pragma omp target teams distribute parallel for reduction(+ : Dot)            \
    reduction(max : Largest)
    for (int I = 0; I < Count; ++I) {
      Dot += X[I] * (I % 2);
      Largest = std::max(Largest, X[I]);
    }

#pragma omp target teams distribute parallel for reduction(+ : Bins)
    for (int I = 0; I < Count; ++I)
      ++Bins[static_cast<int>(X[I]) % 10];
  }

  constexpr double Half = Count / 2.0;
  bool AllRight = report("sum", Sum, Half * (Count + 1));
  AllRight &= report("dot product", Dot, Half * (Half + 1));
  AllRight &= report("maximum", Largest, Count);
  AllRight &= report("histogram bin 7", Bins[7], Count / 10.0);
  return AllRight ? 0 : 1;
}
