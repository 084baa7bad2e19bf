// The contract between an image, which link/ makes from a GPU module, and the
// engine that runs it.
//
// The engine exports each GPU function that it models under that function's
// name with a prefix: "nvptx64." or "amdgcn." for one vendor, "sim." for both.
// Integers narrower than 32 bits are passed zero-extended.

#ifndef XTEAM_SIMULATOR_INTERFACE_H
#define XTEAM_SIMULATOR_INTERFACE_H

#include "Limits.h"
#include "Offload.h"

#include <cstdint>

namespace xteam::sim {

/// Each shared variable has a slot of address space to itself and ends at the
/// slot's middle, where inaccessible pages begin. Slot 0 is for dynamic shared
/// memory.
inline constexpr uint64_t SharedSlotBytes = 512 << 10;
inline constexpr uint64_t MaxSharedSlots = 8192;

constexpr uint64_t sharedOffset(uint64_t Slot, uint64_t Bytes) {
  return Slot * SharedSlotBytes + SharedSlotBytes / 2 - Bytes;
}

enum class Vendor : uint64_t { NVIDIA, AMD };

/// The shared variables that a kernel may have.
constexpr uint64_t maxStaticSharedBytes(Vendor Maker) {
  return (Maker == Vendor::AMD ? 64 : 48) << 10;
}

/// The same with dynamic shared memory; NVIDIA's figure is that of sm_90.
constexpr uint64_t maxSharedBytes(Vendor Maker) {
  return (Maker == Vendor::AMD ? 64 : 227) << 10;
}

// All fields below are 64 bits wide, which lets link/ write them as lists.

struct SharedVariable {
  const char *Name;
  uint64_t Slot;
  uint64_t Bytes;
};

struct Kernel {
  const char *Name;
  void (*Run)(const uint64_t *Arguments);
  uint64_t NumArguments;
  /// Either may be null.
  const abi::KernelEnvironment *Environment;
  abi::DeviceEnvironment *Device;
  Vendor Maker;
  /// Zero if the code asks for the lane count at run time.
  uint64_t Lanes;
  /// The lanes that one shuffle can reach, in aligned groups.
  uint64_t ShuffleSpan;
  /// The largest team that the kernel was compiled for.
  uint64_t MaxThreads;
  /// The variables of all functions that the kernel can reach.
  uint64_t PrivateBytes;
  /// The least stack that a GPU's thread needs, and the most that it can have.
  uint64_t StackBytes;
  uint64_t MaxStackBytes;
  /// Set if the kernel recurses or has a variable of run-time size.
  uint64_t StackIsUnbounded;
  const SharedVariable *Shared;
  uint64_t NumShared;
};

/// The part of a thread that an image reads and writes directly.
struct Registers {
  char *Shared;
  char *DynamicShared;
  /// The lowest address of the thread's stack.
  char *Private;
  /// The end of the thread's path; see link/Convergence.cpp.
  uint32_t *PathEnd;
};

} // namespace xteam::sim

#endif
