// Turns the reduction markers into the runtime's team and grid steps.

#ifndef XTEAM_FUSE_ITEMS_EMIT_H
#define XTEAM_FUSE_ITEMS_EMIT_H

#include "fuse/items/Storage.h"
#include "fuse/model/Facts.h"
#include "fuse/model/Kernel.h"

namespace xteam::fuse {

struct GridStep {
  /// Nonzero in the one thread of the grid that has the result.
  Value *HasResult;
  /// The first instruction after the step. Both are valid until the kernel is
  /// next simplified.
  Instruction *After;
  /// For each item that is bins, the kernel's parameter that points to its
  /// original, or null, and its bytes.
  SmallVector<std::pair<const Argument *, uint64_t>> Originals;
};

/// Returns nothing for a kernel that does not reduce across teams.
std::optional<GridStep> emitItems(const Kernel &K, const Facts &Known,
                                  Mapping Map, const ItemPlan &Plan,
                                  ZeroedScratch &Scratch);

/// Gives small arrays constant indices, so that they can live in registers.
void selectAmongElements(Function &F);

} // namespace xteam::fuse

#endif
