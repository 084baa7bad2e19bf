// Could all threads update one array in place of their private copies? Each
// copy must be set to the identity, then only updated by the operator, and at
// last merged element by element into the copy of the enclosing construct or
// into the original.

#ifndef XTEAM_FUSE_PROVE_HISTOGRAM_H
#define XTEAM_FUSE_PROVE_HISTOGRAM_H

#include "fuse/model/Mapping.h"
#include "fuse/model/Reduction.h"
#include "support/Updates.h"

namespace xteam::fuse {

/// All that happens to the private copies of one array.
struct Histogram {
  RecurKind Operator = RecurKind::None;
  Type *Element = nullptr;
  uint64_t Bytes = 0;
  Constant *Identity = nullptr;
  /// As in Combination, for the merge into the original.
  CmpInst::Predicate KeepsOldIf = CmpInst::BAD_FCMP_PREDICATE;

  /// The team's first.
  SmallVector<AllocaInst *, 2> Copies;
  SmallVector<std::pair<Update, AllocaInst *>> Updates;
  SmallVector<Instruction *> Initialisers;
  SmallVector<StoreInst *> Merges;

  /// Where the original is. The base can be computed before the reduction.
  Value *OriginalBase = nullptr;
  int64_t OriginalOffset = 0;
};

/// For each item of `Across`, the reduction across teams.
std::vector<std::optional<Histogram>> findHistograms(const Reduction &Across,
                                                     Mapping Map);

} // namespace xteam::fuse

#endif
