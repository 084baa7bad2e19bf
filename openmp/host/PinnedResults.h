// Mapping a reduction variable `tofrom` costs an allocation and two copies,
// several times the launch itself. Where no one could tell the difference, the
// variable's device copy lives in pinned host memory instead, and its old value
// travels in the kernel's arguments.

#ifndef XTEAM_HOST_PINNEDRESULTS_H
#define XTEAM_HOST_PINNEDRESULTS_H

#include "Buffer.h"
#include "KernelPlan.h"
#include "MapEntries.h"

#include <span>

namespace xteam::host {

class PinnedResults {
public:
  /// Finds the results of the plan that can take the short cut. A launch keeps
  /// the order of its iterations if it asks for one team or one thread.
  void find(const abi::KernelPlan &Plan, const MapEntries &Entries, int Device,
            bool KeepsOrder = false);

  uint32_t size() const { return Count; }

  /// Copies the old values to Pinned and to CarriedWords, and points the
  /// kernel's arguments at Pinned. Returns the launch flags that say so.
  uint64_t stage(Buffer &Pinned, MapEntries &Entries,
                 std::span<uint64_t> CarriedWords);
  /// After the kernel has stored its results.
  void copyBack() const;

  bool areAllCarried() const;
  /// In place of copyBack, for a launch with abi::ResultsInMailbox.
  void takeFromMail(std::span<const uint64_t> Mailbox) const;

private:
  struct Result {
    const abi::ArgumentPlan *Plan;
    /// Zero if the old value is not carried.
    uint64_t CarriedFlag;
    uint32_t Entry;
    std::byte *Base;
    std::byte *Begin;
    size_t Size;
    /// Its place in the pinned buffer.
    size_t Offset;

    bool isBins() const;
  };

  bool binsStartAtZero() const;

  std::array<Result, abi::MaxPlannedArguments> Results;
  uint32_t Count = 0;
  /// Of the plan, whether pinned or not.
  uint32_t NumPlanned = 0;
  uint32_t NumBinArrays = 0;
  size_t TotalBytes = 0;
  std::byte *Staged = nullptr;
};

} // namespace xteam::host

#endif
