// A floating-point sum that must keep its order. Its terms do not depend on it,
// so any thread may compute them, at any time.

#ifndef XTEAM_FUSE_PROVE_ORDEREDSUMS_H
#define XTEAM_FUSE_PROVE_ORDEREDSUMS_H

#include "LLVM.h"

namespace xteam::fuse {

/// What an instruction adds to the sum: `Left`, times `Right` if that is set.
struct Term {
  Value *Left, *Right;
  bool IsSubtracted;
};

/// Each iteration adds one term at most, chosen by any phis and selects.
struct OrderedSum {
  PHINode *Carried = nullptr;
  SmallDenseMap<Value *, Term> Additions;

  /// For a minimum or maximum that is written as a choice:
  /// it keeps its value if this holds with the term. Which zero it ends with,
  /// and what a NaN does, depends on the order.
  CmpInst::Predicate KeepsOldIf = CmpInst::BAD_FCMP_PREDICATE;

  /// Whether a product may be added without being rounded first.
  bool hasProducts() const {
    return any_of(Additions.values(), [](const Term &T) { return T.Right; });
  }
  unsigned bytesPerIteration() const {
    return Carried->getType()->getPrimitiveSizeInBits() / 8 *
           (1 + hasProducts());
  }
};

std::optional<OrderedSum> matchOrderedSum(PHINode &Carried, const Loop &L);

} // namespace xteam::fuse

#endif
