// Emits the runtime calls that work on bins.

#ifndef XTEAM_FUSE_ITEMS_BINS_H
#define XTEAM_FUSE_ITEMS_BINS_H

#include "fuse/model/Item.h"
#include "fuse/model/Kernel.h"
#include "fuse/prove/Histogram.h"

namespace xteam::fuse {

/// An item that is bins, with its places in one function.
struct Bins {
  Item Of;
  Value *Global;
  /// Null if the bins live in global memory alone.
  GlobalVariable *Shared = nullptr;
  /// How much is in shared memory: that many integer bins, or that many digits
  /// of each exact sum. Null for none.
  Value *SharedPart = nullptr;
  /// The array of the original variable.
  Value *Original = nullptr;

  void update(IRBuilderBase &B, Value *Index, Value *Operand) const;
  /// Adds the team's bins to the grid's. All threads, between barriers.
  void merge(IRBuilderBase &B) const;
  /// The grid's total, which leaves the bin empty. For the last team.
  Value *take(IRBuilderBase &B, Value *Index) const;
};

/// Sets up the bins at the kernel's start, and makes the updates of the private
/// copies go there. `Across` is the reduction across teams.
Bins replaceByBins(const Kernel &K, const Item &Array, const Histogram &H,
                   const Reduction &Across, ZeroedScratch &Scratch);

} // namespace xteam::fuse

#endif
