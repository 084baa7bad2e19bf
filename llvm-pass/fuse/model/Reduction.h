// Between recognition and emission, a reduction is one marker:
//
//   %has.result = xteam.reduce(scope, combiner, item, item, ...)

#ifndef XTEAM_FUSE_MODEL_REDUCTION_H
#define XTEAM_FUSE_MODEL_REDUCTION_H

#include "LLVM.h"

namespace xteam::fuse {

enum class Scope : uint32_t {
  Parallel,
  Teams,
  /// Over a group, whose threads all get the result.
  Lanes,
};

struct Reduction {
  CallInst *Call = nullptr;

  Scope scope() const;
  /// Takes two lists of pointers to items, and combines into the first.
  Function *combiner() const;
  void setCombiner(Function *Combiner) const;

  unsigned numItems() const { return Call->arg_size() - FirstItem; }
  Use &itemUse(unsigned I) const {
    return Call->getArgOperandUse(FirstItem + I);
  }
  /// The private copy. Null only while it is still globalised.
  AllocaInst *item(unsigned I) const;
  auto items() const {
    return map_range(seq(numItems()), [*this](unsigned I) { return item(I); });
  }

private:
  enum Operand : unsigned { ScopeOperand, CombinerOperand, FirstItem };
};

Reduction markReduction(IRBuilderBase &B, Scope Over, Function *Combiner,
                        ArrayRef<Value *> Items);

SmallVector<Reduction> findReductions(Function &F);
/// A kernel has one at most.
std::optional<Reduction> findTeamsReduction(Function &F);

/// The items of all reductions in `F`.
SmallSetVector<AllocaInst *, 8> findItems(Function &F);

} // namespace xteam::fuse

#endif
