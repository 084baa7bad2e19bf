// Maps the data of a launch as a `target data` region around it would. The
// launch itself then has device addresses for literals, and leaves libomptarget
// nothing to unmap when the kernel ends.

#ifndef XTEAM_HOST_HELDMAPPINGS_H
#define XTEAM_HOST_HELDMAPPINGS_H

#include "MapEntries.h"

namespace xteam::host {

class HeldMappings {
public:
  /// Whether holding would copy nothing and leave only literals.
  static bool isCheap(const MapEntries &Entries, int Device);

  /// Entries must have no mapper and no capture of a lambda.
  HeldMappings(const void *Location, MapEntries &Entries, int Device);
  HeldMappings(const HeldMappings &) = delete;
  HeldMappings &operator=(const HeldMappings &) = delete;
  ~HeldMappings();

  bool empty() const { return !Held; }

private:
  void call(decltype(__tgt_target_data_end_mapper) &Function);

  const void *Location;
  int Device;
  std::optional<MapEntries> Held;
};

} // namespace xteam::host

#endif
