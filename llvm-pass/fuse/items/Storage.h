// Decides where each reduction item lives.

#ifndef XTEAM_FUSE_ITEMS_STORAGE_H
#define XTEAM_FUSE_ITEMS_STORAGE_H

#include "fuse/model/Item.h"
#include "fuse/model/Record.h"
#include "fuse/prove/Histogram.h"

namespace xteam::fuse {

/// For the reduction across teams; empty without one. The items of a reduction
/// within a team are bins if they merge into one that is, and otherwise in a
/// record.
struct ItemPlan {
  SmallVector<Item> Items;
  /// The accesses of each item that is bins.
  std::vector<std::optional<Histogram>> Histograms;
  /// The private copies, of any reduction, that bins replace.
  SmallVector<AllocaInst *> BinnedCopies;

  /// The items that are not bins, and the combiner of two such records.
  Record Layout;
  Function *Combiner = nullptr;
  /// Whether teams can merge their records with an atomic for each item, and
  /// get the same bits in any order.
  bool CanFinishAtomically = false;

  std::optional<RowSplit> Split;
  /// Of the record of its reduction. Those of all teams follow their `Layout`s.
  uint64_t SplitBytes = 0;

  uint64_t BinBytes = 0;
  uint64_t StaticSharedBytes = 0;
  uint64_t WantedSharedBytes = 0;

  bool hasRecordOnStack() const;
  void setSplit(std::optional<RowSplit> Rows);
  /// Of so many consecutive teams, only one is left at the end of the kernel.
  Value *emitRowParts(IRBuilderBase &B) const {
    return Split ? rowParts(B) : B.getInt32(1);
  }
};

/// The kernel has `SharedBytes` of shared memory already. Refuses a record that
/// is too large for the stack.
Expected<ItemPlan> planItems(Function &F, uint64_t SharedBytes, Mapping Map);

} // namespace xteam::fuse

#endif
