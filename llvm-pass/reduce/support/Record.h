// The items of a reduction, packed side by side.

#ifndef XTEAM_REDUCE_SUPPORT_RECORD_H
#define XTEAM_REDUCE_SUPPORT_RECORD_H

#include "Markers.h"

namespace xteam {

/// A larger record, or array with constant indices, stays on the stack.
inline constexpr uint64_t MaxRegisterBytes = 384;

struct Record {
  struct Field {
    llvm::AllocaInst *Item;
    uint64_t Offset;
  };

  /// In the order of the items; null for one that is left out.
  llvm::SmallVector<Field> Fields;
  uint64_t Bytes = 0;
  llvm::Align Alignment;

  /// All items but those that have become bins, in whole 32-bit words.
  explicit Record(const Reduction &R);
  /// One item alone.
  Record(const Reduction &R, unsigned Index);

  void copy(llvm::IRBuilderBase &B, llvm::Value *Packed, bool ToItems) const;
};

/// Wraps the compiler's combiner of two lists as one of two records.
llvm::Function *createCombiner(const Reduction &R, const Record &Layout);

} // namespace xteam

#endif
