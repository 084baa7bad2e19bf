// A small object that a kernel only reads (a lambda, `*this`, a Fortran
// descriptor) costs an allocation and a copy or two at each launch. If its
// device copy would last for this launch alone, or is known to be current, it
// travels in the kernel's arguments instead.

#ifndef XTEAM_HOST_CARRIEDINPUTS_H
#define XTEAM_HOST_CARRIEDINPUTS_H

#include "Device.h"
#include "KernelPlan.h"
#include "MapEntries.h"

#include <span>

namespace xteam::host {

class CarriedInputs {
public:
  /// Finds the inputs of the plan that can be carried.
  void find(const abi::KernelPlan &Plan, const MapEntries &Entries,
            Device &Target);

  uint32_t size() const { return Count; }

  /// Copies the inputs to Words and takes them out of Entries, which keep the
  /// data that the inputs point to. Returns the flags of the carried inputs.
  uint64_t carry(MapEntries &Entries, std::span<uint64_t> Words);

  /// Whether the words hold pointers that the launch would have translated.
  bool hasPointers() const { return NumPointers != 0; }
  /// Call it when the rest of the launch's data is mapped.
  void translatePointers(int Device) const;

  /// Call it for every launch, with the entries that libomptarget will get.
  void noteCopies(const MapEntries &Entries, Device &Target) const;

private:
  struct Input {
    const abi::ArgumentPlan *Plan;
    uint64_t CarriedFlag;
    uint32_t Entry;
  };

  struct Pointer {
    /// Its place among the carried words.
    std::byte *Carried;
    /// The start of the data whose mapping decides its value.
    const void *Pointee;
  };

  std::array<Input, abi::MaxPlannedArguments> Inputs;
  std::array<Pointer, abi::MaxCarriedWords> Pointers;
  /// Inputs that the launch brings up to date, and so cannot carry.
  std::vector<CopyState> Refreshed;
  uint32_t Count = 0;
  uint32_t NumPointers = 0;
};

} // namespace xteam::host

#endif
