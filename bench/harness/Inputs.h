// Makes the benchmark's arrays and keeps them on the default device.

#ifndef XTEAM_BENCH_INPUTS_H
#define XTEAM_BENCH_INPUTS_H

#include "../workloads/Data.h"

struct Inputs {
  /// The device gets Elements elements, and at least NumFloats floats. The host
  /// gets the same values, but only for HostElements elements.
  Inputs(long Elements, long NumFloats, long HostElements);

  /// Host addresses, mapped to the device.
  Data Mapped;
  /// The same arrays by their device addresses.
  Data OnDevice;
};

/// While one of these lives, target regions run on the host.
class RunOnHost {
public:
  RunOnHost();
  RunOnHost(const RunOnHost &) = delete;
  RunOnHost &operator=(const RunOnHost &) = delete;
  ~RunOnHost();

private:
  int FormerDevice;
};

#endif
