// Makes the benchmark's arrays and keeps them on the default device.

#ifndef XTEAM_BENCH_INPUTS_H
#define XTEAM_BENCH_INPUTS_H

#include "../workloads/Data.h"

#include <cmath>
#include <functional>

/// Stands for the contents of the arrays that loops write.
struct Digest {
  /// The elements' sum under random weights, and the sum of their squares.
  double Weighted = 0, Squares = 0;

  /// Allows for the rounding of floats.
  bool matches(const Digest &Other) const {
    return std::abs(Weighted - Other.Weighted) <= 1e-4 * std::sqrt(Squares);
  }
};

struct Inputs {
  /// The device gets Elements elements, and at least NumFloats floats. The host
  /// gets the same values, but only for HostElements elements.
  Inputs(long Elements, long NumFloats, long HostElements);

  /// Resets the written arrays of the default device, and digests what one run
  /// of a loop over N elements leaves in them.
  Digest digestStores(long N, const std::function<void()> &Loop) const;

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
