// An atomic update that may have become part of a reduction. Until the loops
// are emitted, what is left of it is a placeholder:
//
//   xteam.atomic(%is.deferred, address, value, ...)    ; unless deferred

#ifndef XTEAM_FUSE_MODEL_DEFERRED_H
#define XTEAM_FUSE_MODEL_DEFERRED_H

#include "LLVM.h"

namespace xteam::fuse {

struct PendingAtomic {
  CallInst *Call;

  static std::optional<PendingAtomic> match(Instruction &I);
  /// With the scope and the hints of `Model`.
  static void emit(IRBuilderBase &B, const AtomicRMWInst &Model,
                   AtomicRMWInst::BinOp Operator, Value *IsSkipped,
                   Value *Address, Value *Operand);

  Value *isSkipped() const { return Call->getArgOperand(0); }
  Value *address() const { return Call->getArgOperand(1); }
};

SmallVector<PendingAtomic> findPendingAtomics(Function &F);
/// Also resolves `pendingAddress`.
void emitPendingAtomics(Function &F);

/// `Pointer` as a number, in a way that does not keep it from being carried.
Value *pendingAddress(IRBuilderBase &B, Value *Pointer);

/// A placeholder for whether this launch carries the data behind `Pointer`.
/// No other pointer and no other kernel can then reach it.
Value *isCarried(IRBuilderBase &B, Argument &Pointer);
SmallVector<CallInst *> findCarriedTests(Function &F);
Argument &testedArgument(CallInst &Test);

} // namespace xteam::fuse

#endif
