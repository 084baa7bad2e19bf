// The memory that kernels may reach, besides stacks and shared memory.
//
// A device's own memory has addresses that are reserved but never mapped, so
// host code that follows a device pointer crashes. The bytes are elsewhere, on
// the host's heap: kernels and libomptarget's copies look them up for each
// access, which also checks it.

#ifndef XTEAM_SIMULATOR_ENGINE_DEVICEMEMORY_H
#define XTEAM_SIMULATOR_ENGINE_DEVICEMEMORY_H

#include "Memory.h"

#include <atomic>
#include <string>

namespace xteam::sim {

/// Stands for the device where that is not known.
inline constexpr int64_t AnyDevice = -1;

/// Set if the program requires unified shared memory, where all reach all.
inline std::atomic<bool> MemoryIsUnified;

struct Range {
  const char *Begin = nullptr;
  uint64_t Bytes = 0;

  bool holds(const char *Address, uint64_t Count) const {
    const uint64_t Offset = Address - Begin;
    return Offset < Bytes && Count <= Bytes - Offset;
  }
};

/// One allocation on a device.
struct Block : Range {
  /// Null once the block is freed.
  char *Storage;
  int64_t Device;

  bool isLiveAt(const char *Address, uint64_t Count) const {
    return holds(Address, Count) && Storage;
  }
  char *storageOf(const char *Address) const {
    return Storage + (Address - Begin);
  }
};

/// A block has whole cells of the address space to itself, with a margin on
/// both sides, and each of them has a copy of its description.
inline constexpr uint64_t CellBytes = 256 << 10;
inline constexpr uint64_t NumCells = 4 << 20;
inline char *const DeviceAddresses = reserveAddresses(NumCells * CellBytes);
inline Block *const Cells =
    reinterpret_cast<Block *>(mapZeros(NumCells * sizeof(Block)));

/// Null unless this is a device address. The block may be freed or empty.
inline const Block *blockNear(const void *Address) {
  const uint64_t Offset = static_cast<const char *>(Address) - DeviceAddresses;
  return Offset < NumCells * CellBytes ? &Cells[Offset / CellBytes] : nullptr;
}

/// Where the byte of an address is kept, if it is anywhere.
inline const char *storageOf(const char *Address) {
  const Block *Near = blockNear(Address);
  return Near && Near->isLiveAt(Address, 1) ? Near->storageOf(Address)
                                            : Address;
}

/// Like malloc, for memory of one device.
void *allocateOnDevice(uint64_t Bytes, int64_t Device);
/// Like malloc, for memory that the host and all devices reach.
void *allocatePinned(uint64_t Bytes);
/// Frees memory from either function above, or from malloc.
void freeAnywhere(void *Address);

/// Lets all devices reach a part of the host's memory.
void pin(Range Memory);
void unpin(const void *Begin);
/// The pinned range that holds an address, or an empty one.
Range pinnedRangeAt(const char *Address);

/// What is wrong with an access to a device address that no block holds.
std::string describeMiss(const Block &Near, const char *Address,
                         uint64_t Bytes);

} // namespace xteam::sim

#endif
