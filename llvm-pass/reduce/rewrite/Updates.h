// Stores of the form `*p = *p op x`, for the operators whose updates may happen
// in any order.

#ifndef XTEAM_REDUCE_REWRITE_UPDATES_H
#define XTEAM_REDUCE_REWRITE_UPDATES_H

#include "llvm/Analysis/IVDescriptors.h"
#include "llvm/IR/IRBuilder.h"

namespace xteam {

struct Update {
  llvm::RecurKind Operator;
  llvm::LoadInst *Old;
  llvm::StoreInst *Store;
  /// From the one user of `Old` to the stored value.
  llvm::SmallVector<llvm::Instruction *, 2> Steps;

  llvm::Type *type() const { return Old->getType(); }

  /// The value that the update would store if it had loaded `From`.
  llvm::Value *applyTo(llvm::IRBuilderBase &B, llvm::Value *From) const;

  /// The load that is `x`, if the update is one operation on two loads.
  llvm::LoadInst *source() const;
};

/// Nothing else uses the old value, or accesses the object in between.
std::optional<Update> matchUpdate(llvm::StoreInst &Store);

/// Rewrites `if (x > *p) *p = x` on integers in `Object` as an update.
void flattenConditionalUpdates(llvm::Value &Object);

llvm::Constant *identityOf(llvm::RecurKind Operator, llvm::Type *Element);

llvm::Value *emitOperator(llvm::IRBuilderBase &B, llvm::RecurKind Operator,
                          llvm::Value *Left, llvm::Value *Right);

} // namespace xteam

#endif
