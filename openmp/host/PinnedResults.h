// Mapping a reduction variable `tofrom` costs an allocation and two copies,
// several times the launch itself. Where no one could tell the difference, the
// variable's device copy lives in pinned host memory instead, and its old value
// travels in the kernel's arguments.

#ifndef XTEAM_HOST_PINNEDRESULTS_H
#define XTEAM_HOST_PINNEDRESULTS_H

#include "KernelPlan.h"
#include "MapEntries.h"
#include "ScratchPool.h"

#include <span>

namespace xteam::host {

class PinnedResults {
public:
  PinnedResults() = default;
  /// Finds the results of the plan that can take the short cut.
  PinnedResults(const abi::KernelPlan &Plan, const KernelArguments &Arguments,
                int Device);

  uint32_t size() const { return Count; }

  /// Copies the old values to Pinned and to CarriedWords, and points the
  /// kernel's arguments at Pinned. Returns the flags of the carried results.
  uint64_t stage(Buffer &Pinned, MapEntries &Entries,
                 std::span<uint64_t> CarriedWords);
  /// After the kernel has ended.
  void copyBack() const;

private:
  struct Result {
    const abi::ResultPlan *Plan;
    /// Zero if the old value is not carried.
    uint64_t CarriedFlag;
    uint32_t Entry;
    std::byte *Base;
    std::byte *Begin;
    size_t Size;
    /// Its place in the pinned buffer.
    size_t Offset;
  };

  std::array<Result, abi::MaxResults> Results;
  uint32_t Count = 0;
  size_t TotalBytes = 0;
  std::byte *Staged = nullptr;
};

} // namespace xteam::host

#endif
