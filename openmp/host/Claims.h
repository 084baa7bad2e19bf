// A launch's claim to the original items of its reductions.

#ifndef XTEAM_HOST_CLAIMS_H
#define XTEAM_HOST_CLAIMS_H

#include "MapEntries.h"
#include "ReducedItems.h"

namespace xteam::host {

struct Claim {
  /// Whether this launch could lose an update of one that is running.
  bool mustWaitFor(const Claim &Running) const;

  int Device = 0;
  /// A copy, since libomptarget changes the record, though not its arrays.
  KernelArguments Launch;
  abi::ReducedItems Items = 0;
  /// The claims that are held form a list.
  Claim *Next = nullptr;
};

} // namespace xteam::host

#endif
