// Flang has each launch copy its arrays' descriptors to the device, which takes
// longer than a small kernel. This knows the copies that would change nothing.

#ifndef XTEAM_HOST_CURRENTCOPIES_H
#define XTEAM_HOST_CURRENTCOPIES_H

#include "MapEntries.h"

#include <map>
#include <mutex>
#include <span>

namespace xteam::host {

/// What a launch would leave on the device of an object that is there already.
struct CopyState {
  /// Nothing unless the launch sets all of the object, and for longer than it
  /// runs.
  static std::optional<CopyState> after(const MapEntries &Entries, size_t Index,
                                        int Device);

  bool operator==(const CopyState &) const = default;

  const void *Host = nullptr;
  int64_t Size = 0;
  const void *OnDevice = nullptr;
  const void *PointeeOnDevice = nullptr;
  /// Enough for a descriptor of rank 9.
  std::array<std::byte, 256> Bytes{};
};

class CurrentCopies {
public:
  bool contains(const CopyState &State);

  /// Call it for each launch that copies to what is on the device already.
  /// States tells of all those copies, unless it is empty.
  void update(std::span<const CopyState> States);

private:
  std::mutex Lock;
  /// The count of changes at which these were known.
  uint64_t KnownAt = 0;
  std::map<const void *, CopyState> Known;
};

} // namespace xteam::host

#endif
