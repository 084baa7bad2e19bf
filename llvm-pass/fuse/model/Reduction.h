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
  void setScope(Scope Over) const;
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

/// The rows of a kernel may each be split among several teams.
struct RowSplit {
  /// A counter for each row, of its teams that have finished.
  Value *Arrivals;
  /// The row's reduction, which then spans those teams.
  std::optional<Reduction> Reduces;
};

Reduction markReduction(IRBuilderBase &B, Scope Over, Function *Combiner,
                        ArrayRef<Value *> Items);

/// Gives the value of two copies of the scalar item with this number.
using ScalarCombiner =
    function_ref<Value *(IRBuilderBase &, size_t, Value *Left, Value *Right)>;
/// For scalars of the plugin's own. They follow the items of `Extended`, if
/// any.
Reduction markReduction(IRBuilderBase &B, Scope Over,
                        ArrayRef<AllocaInst *> Scalars, ScalarCombiner Combine,
                        std::optional<Reduction> Extended = std::nullopt);

SmallVector<Reduction> findReductions(Function &F);
/// A kernel has one at most.
std::optional<Reduction> findTeamsReduction(Function &F);

/// The items of all reductions in `F`.
SmallSetVector<AllocaInst *, 8> findItems(Function &F);

} // namespace xteam::fuse

#endif
