// Stores of the form `*p = *p op x`, for the operators whose updates may happen
// in any order.

#ifndef XTEAM_SUPPORT_UPDATES_H
#define XTEAM_SUPPORT_UPDATES_H

#include "LLVM.h"
#include "llvm/Analysis/IVDescriptors.h"

namespace xteam {

/// The computation of `old op x`, which uses `old` for nothing else.
struct Combination {
  RecurKind Operator;
  /// From the users of the old value to the new one.
  SmallVector<Instruction *, 2> Steps;
  /// A floating-point minimum or maximum keeps the old value if this holds
  /// between it and `x`.
  CmpInst::Predicate KeepsOldIf = CmpInst::BAD_FCMP_PREDICATE;

  /// Whether the new value can be a NaN that is `x` alone.
  bool takesNaN() const {
    return isa<SelectInst>(Steps.back()) && CmpInst::isOrdered(KeepsOldIf);
  }
};

/// `UsesOfOld` are all that count. `New` must have one use.
std::optional<Combination> matchCombination(ArrayRef<const Use *> UsesOfOld,
                                            Value &New);

struct Update : Combination {
  LoadInst *Old;
  StoreInst *Store;

  Type *type() const { return Old->getType(); }

  /// The value that the update would store if it had loaded `From`.
  Value *applyTo(IRBuilderBase &B, Value *From) const;

  /// The load that is `x`, if the update is one operation on two loads.
  LoadInst *source() const;
};

/// The update that ends in `Last`, if that is a store. Nothing else uses the
/// old value, or accesses the object in between.
std::optional<Update> matchUpdate(Instruction &Last);

/// Whether `V` goes through nothing but `Operator`, and then into stores that
/// `MayEndIn` accepts.
bool isOnlyCombined(Value &V, RecurKind Operator,
                    function_ref<bool(StoreInst &)> MayEndIn);

/// Rewrites `if (x > *p) *p = x` in `Object` as a choice that is always stored.
void flattenConditionalUpdates(Value &Object);

/// Null for a floating-point minimum or maximum, where compilers differ.
Constant *identityOf(RecurKind Operator, Type *Element);

/// `KeepsOldIf` is as in Combination.
Value *emitOperator(IRBuilderBase &B, RecurKind Operator,
                    CmpInst::Predicate KeepsOldIf, Value *Left, Value *Right);

} // namespace xteam

#endif
