// A *record* is the items of a reduction, packed side by side, so that they all
// take one team step and one grid step.

#ifndef XTEAM_FUSE_MODEL_RECORD_H
#define XTEAM_FUSE_MODEL_RECORD_H

#include "fuse/model/Reduction.h"

namespace xteam::fuse {

struct Record {
  struct Field {
    AllocaInst *Variable;
    uint64_t Offset;
  };

  /// All items but `LeftOut`, in whole words.
  static Record ofAllBut(const Reduction &R, ArrayRef<AllocaInst *> LeftOut);
  static Record ofOne(const Reduction &R, unsigned Index);

  void copyFromItems(IRBuilderBase &B, Value *Packed) const;
  void copyToItems(IRBuilderBase &B, Value *Packed) const;

  /// One for each item, in their order. That of an item left out is empty.
  SmallVector<std::optional<Field>> Fields;
  uint64_t Bytes = 0;
  Align Alignment;
};

/// Wraps the reduction's combiner of two lists as one of two records.
Function *createCombiner(const Reduction &R, const Record &Layout);

} // namespace xteam::fuse

#endif
