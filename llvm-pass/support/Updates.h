// Stores of the form `*p = *p op x`, for the operators whose updates may happen
// in any order.

#ifndef XTEAM_SUPPORT_UPDATES_H
#define XTEAM_SUPPORT_UPDATES_H

#include "llvm/Analysis/IVDescriptors.h"
#include "llvm/IR/IRBuilder.h"

namespace xteam {

/// The computation of `old op x`, which uses `old` for nothing else.
struct Combination {
  llvm::RecurKind Operator;
  /// From the users of the old value to the new one.
  llvm::SmallVector<llvm::Instruction *, 2> Steps;
  /// A floating-point minimum or maximum keeps the old value if this holds
  /// between it and `x`.
  llvm::CmpInst::Predicate KeepsOldIf = llvm::CmpInst::BAD_FCMP_PREDICATE;

  /// Whether the new value can be a NaN that is `x` alone.
  bool takesNaN() const {
    return llvm::isa<llvm::SelectInst>(Steps.back()) &&
           llvm::CmpInst::isOrdered(KeepsOldIf);
  }
};

/// `UsesOfOld` are all that count. `New` must have one use.
std::optional<Combination>
matchCombination(llvm::ArrayRef<const llvm::Use *> UsesOfOld, llvm::Value &New);

struct Update : Combination {
  llvm::LoadInst *Old;
  llvm::StoreInst *Store;

  llvm::Type *type() const { return Old->getType(); }

  /// The value that the update would store if it had loaded `From`.
  llvm::Value *applyTo(llvm::IRBuilderBase &B, llvm::Value *From) const;

  /// The load that is `x`, if the update is one operation on two loads.
  llvm::LoadInst *source() const;
};

/// The update that ends in `Last`, if that is a store. Nothing else uses the
/// old value, or accesses the object in between.
std::optional<Update> matchUpdate(llvm::Instruction &Last);

/// Whether `V` goes through nothing but `Operator`, and then into stores that
/// `MayEndIn` accepts.
bool isOnlyCombined(llvm::Value &V, llvm::RecurKind Operator,
                    llvm::function_ref<bool(llvm::StoreInst &)> MayEndIn);

/// Rewrites `if (x > *p) *p = x` in `Object` as a choice that is always stored.
void flattenConditionalUpdates(llvm::Value &Object);

/// Null for a floating-point minimum or maximum, where compilers differ.
llvm::Constant *identityOf(llvm::RecurKind Operator, llvm::Type *Element);

/// `KeepsOldIf` is as in Combination.
llvm::Value *emitOperator(llvm::IRBuilderBase &B, llvm::RecurKind Operator,
                          llvm::CmpInst::Predicate KeepsOldIf,
                          llvm::Value *Left, llvm::Value *Right);

} // namespace xteam

#endif
