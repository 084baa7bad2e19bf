// Joins the copies of a stream's accesses that lie side by side.

#ifndef XTEAM_FUSE_LOOPS_VECTORS_H
#define XTEAM_FUSE_LOOPS_VECTORS_H

#include "LLVM.h"

namespace xteam::fuse {

inline bool isVectorElement(const Type *Element) {
  const unsigned Bits = Element->getPrimitiveSizeInBits();
  return (Element->isIntegerTy() || Element->isFloatingPointTy()) &&
         Bits >= 8 && Bits <= 64 && isPowerOf2_32(Bits);
}

/// Replaces `Parts`, loads or stores of adjacent elements from `Address` on, by
/// the widest accesses that touch no other byte. `IsAligned` says that the
/// address is a multiple of their total size.
void joinAccesses(IRBuilderBase &B, ArrayRef<Instruction *> Parts,
                  Value *Address, bool IsAligned);

/// Whether loadAcrossLanes pays for iterations that are so many bytes apart.
bool canLoadAcrossLanes(uint64_t Stride);

/// As joinAccesses, for the loads of one iteration that fill many aligned
/// vectors. Lanes read along each other's memory and then trade, which needs
/// whole waves that take consecutive iterations.
void loadAcrossLanes(IRBuilderBase &B, ArrayRef<Instruction *> Loads,
                     Value *Address, int64_t Stride);

} // namespace xteam::fuse

#endif
