// Device memory that any thread can allocate and all threads can reach. It
// needs no set-up, so it serves kernels that never start the runtime, and it
// takes room only in programs that use it.

#ifndef XTEAM_DEVICE_SUPPORT_HEAP_H
#define XTEAM_DEVICE_SUPPORT_HEAP_H

#include <stddef.h>

namespace xteam::device {

inline constexpr size_t HeapAlignment = 16;

/// Returns null if there is no room.
void *allocate(size_t Bytes);
/// Waits for other teams to make room. The team must release the block before
/// it ends.
void *allocateOrFail(size_t Bytes);
void release(void *Block, size_t Bytes);

} // namespace xteam::device

#endif
