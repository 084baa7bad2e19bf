// Holds each thread to the stack that a GPU would give it.

#include "Machine.h"

#include <algorithm>
#include <atomic>

namespace xteam::sim {

/// What the driver gives a kernel whose need the compiler could not bound.
static uint64_t driversStackBytes(Vendor Maker) {
  if (settings().StackBytes)
    return settings().StackBytes;
  return Maker == Vendor::NVIDIA ? 1 << 10 : 16 << 10;
}

/// NVIDIA's driver grows the stacks to what a kernel is known to need, and does
/// not shrink them again.
static uint64_t growStacks(uint64_t Needed) {
  static std::atomic<uint64_t> Grown;
  uint64_t Before = Grown;
  while (Before < Needed && !Grown.compare_exchange_weak(Before, Needed))
    ;
  return std::max(Before, Needed);
}

uint64_t chooseStackLimit(const Kernel &Code) {
  if (Code.StackBytes > Code.MaxStackBytes)
    fault(Code, "needs at least " + std::to_string(Code.StackBytes) +
                    " bytes of stack for each thread; a thread has at most " +
                    std::to_string(Code.MaxStackBytes));
  uint64_t Given = driversStackBytes(Code.Maker);
  if (Code.Maker == Vendor::NVIDIA)
    Given = std::max(Given, growStacks(Code.StackBytes));
  return Code.StackIsUnbounded ? std::min(Given, Code.MaxStackBytes)
                               : Code.MaxStackBytes;
}

SIM_EXPORT("sim.push_frame", void, (uint64_t Bytes)) {
  Thread &Self = *Current;
  const Launch &L = Self.launch();
  if (Bytes > L.StackLimit - Self.StackInUse)
    fault(Self, "stack overflow: needs at least " +
                    std::to_string(Self.StackInUse + Bytes) +
                    " bytes, and has " + std::to_string(L.StackLimit) +
                    (L.StackLimit < L.Code.MaxStackBytes
                         ? "; LIBOMPTARGET_STACK_SIZE gives it more"
                         : ""));
  Self.StackInUse += Bytes;
}

SIM_EXPORT("sim.pop_frame", void, (uint64_t Bytes)) {
  Current->StackInUse -= Bytes;
}

/// Guards the fiber's real stack, whose frames are larger than a GPU's.
SIM_EXPORT("sim.check_stack", void, ()) {
  const Thread &Self = *Current;
  if (__builtin_frame_address(0) < Self.Private + StackReserve ||
      Self.path().size_bytes() > PathBytes / 2)
    fault(Self, "stack overflow");
}

} // namespace xteam::sim
