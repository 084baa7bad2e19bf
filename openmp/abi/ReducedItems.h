// Keeps launches that reduce into one variable from overlapping. Each reads the
// old value, combines and stores, and none of that is atomic. The plugin finds
// a kernel's items and puts its launches between __xteam_claim_items and
// __xteam_release_items, whether it is fused or not.

#ifndef XTEAM_ABI_REDUCEDITEMS_H
#define XTEAM_ABI_REDUCEDITEMS_H

#include <stdint.h>

namespace xteam::abi {

/// Where the original items of a kernel's reductions may be: a bit for each
/// argument that points to one, and the flags below.
using ReducedItems = uint64_t;

/// `Position` counts the map entries that are kernel arguments. Late ones share
/// a bit.
constexpr ReducedItems itemInArgument(uint32_t Position) {
  constexpr uint32_t LastBit = 61;
  return ReducedItems{1} << (Position < LastBit ? Position : LastBit);
}

/// Behind a pointer that the kernel loads, as from a Fortran descriptor.
inline constexpr ReducedItems ItemBehindPointer = ReducedItems{1} << 62;
/// In a `declare target` variable, of which a launch says nothing.
inline constexpr ReducedItems ItemInGlobal = ReducedItems{1} << 63;

} // namespace xteam::abi

#endif
