// An array that all threads update together, in place of a copy for each.

#ifndef XTEAM_REDUCE_REWRITE_BINS_H
#define XTEAM_REDUCE_REWRITE_BINS_H

#include "reduce/support/Kernel.h"
#include "llvm/Analysis/IVDescriptors.h"

namespace xteam {

struct Bins {
  llvm::RecurKind Operator;
  llvm::Type *Element;
  uint32_t Count;
  llvm::Constant *Identity;
  /// As in Update, for the combination with the original.
  llvm::CmpInst::Predicate KeepsOldIf = llvm::CmpInst::BAD_FCMP_PREDICATE;
  llvm::Value *Global = nullptr;
  /// Null if the bins live in global memory alone.
  llvm::GlobalVariable *Shared = nullptr;
  /// How much is in shared memory: that many integer bins, or that many digits
  /// of each floating-point sum. Null for none.
  llvm::Value *SharedPart = nullptr;
  uint32_t Copies = 1;
  /// The array of the original variable.
  llvm::Value *Original = nullptr;

  uint64_t globalBytes() const;

  /// Takes and clears shared memory. `Arrays` are left to share what remains.
  void allocateShared(Kernel &K, llvm::IRBuilderBase &B, unsigned Arrays);

  void update(llvm::IRBuilderBase &B, llvm::Value *Index,
              llvm::Value *Operand) const;
  /// As `update`, through a function that is not inlined. It is made on the
  /// first call, if `Outlined` is null.
  void updateByCall(llvm::IRBuilderBase &B, llvm::Value *Index,
                    llvm::Value *Operand, llvm::Function *&Outlined) const;
  /// Adds the team's share to the grid's. All threads, between barriers.
  void merge(llvm::IRBuilderBase &B) const;
  /// The grid's total, which leaves the bin empty. For the last team.
  llvm::Value *take(llvm::IRBuilderBase &B, llvm::Value *Index) const;
};

/// Makes bins of each reduced array that is too large for registers, if every
/// access to it is an update by its operator.
llvm::SmallVector<Bins> convertArraysToBins(Kernel &K);

} // namespace xteam

#endif
