// Joins the copies of a stream's accesses that lie side by side.

#ifndef XTEAM_REDUCE_REWRITE_VECTORS_H
#define XTEAM_REDUCE_REWRITE_VECTORS_H

#include "llvm/IR/IRBuilder.h"

namespace xteam {

/// Replaces `Parts`, loads or stores of adjacent elements from `Address` on, by
/// the widest accesses that touch no other byte. `IsAligned` says that the
/// address is a multiple of their total size.
void joinAccesses(llvm::IRBuilderBase &B,
                  llvm::ArrayRef<llvm::Instruction *> Parts,
                  llvm::Value *Address, bool IsAligned);

} // namespace xteam

#endif
