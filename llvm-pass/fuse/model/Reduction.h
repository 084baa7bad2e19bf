// Between recognition and emission, a reduction is one marker:
//
//   %has.result = xteam.reduce(scope, combiner, item, item, ...)

#ifndef XTEAM_FUSE_MODEL_REDUCTION_H
#define XTEAM_FUSE_MODEL_REDUCTION_H

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IRBuilder.h"

namespace xteam::fuse {

enum class Scope : uint32_t {
  Parallel,
  Teams,
  /// Over a group, whose threads all get the result.
  Lanes,
};

struct Reduction {
  llvm::CallInst *Call = nullptr;

  Scope scope() const;
  /// Takes two lists of pointers to items, and combines into the first.
  llvm::Function *combiner() const;
  void setCombiner(llvm::Function *Combiner) const;

  unsigned numItems() const { return Call->arg_size() - FirstItem; }
  llvm::Use &itemUse(unsigned I) const {
    return Call->getArgOperandUse(FirstItem + I);
  }
  /// The private copy. Null only while it is still globalised.
  llvm::AllocaInst *item(unsigned I) const;
  auto items() const {
    return map_range(llvm::seq(numItems()),
                     [*this](unsigned I) { return item(I); });
  }

private:
  enum Operand : unsigned { ScopeOperand, CombinerOperand, FirstItem };
};

Reduction markReduction(llvm::IRBuilderBase &B, Scope Over,
                        llvm::Function *Combiner,
                        llvm::ArrayRef<llvm::Value *> Items);

llvm::SmallVector<Reduction> findReductions(llvm::Function &F);
/// A kernel has one at most.
std::optional<Reduction> findTeamsReduction(llvm::Function &F);

/// The items of all reductions in `F`.
llvm::SmallSetVector<llvm::AllocaInst *, 8> findItems(llvm::Function &F);

} // namespace xteam::fuse

#endif
