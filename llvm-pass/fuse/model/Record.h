// A *record* is the items of a reduction, packed side by side, so that they all
// take one team step and one grid step.

#ifndef XTEAM_FUSE_MODEL_RECORD_H
#define XTEAM_FUSE_MODEL_RECORD_H

#include "fuse/model/Reduction.h"

namespace xteam::fuse {

struct Record {
  struct Field {
    llvm::AllocaInst *Variable;
    uint64_t Offset;
  };

  /// All items but `LeftOut`, in whole words.
  static Record ofAllBut(const Reduction &R,
                         llvm::ArrayRef<llvm::AllocaInst *> LeftOut);
  static Record ofOne(const Reduction &R, unsigned Index);

  void copyFromItems(llvm::IRBuilderBase &B, llvm::Value *Packed) const;
  void copyToItems(llvm::IRBuilderBase &B, llvm::Value *Packed) const;

  /// One for each item, in their order. That of an item left out is empty.
  llvm::SmallVector<std::optional<Field>> Fields;
  uint64_t Bytes = 0;
  llvm::Align Alignment;
};

/// Wraps the reduction's combiner of two lists as one of two records.
llvm::Function *createCombiner(const Reduction &R, const Record &Layout);

} // namespace xteam::fuse

#endif
