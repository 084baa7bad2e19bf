// The call that opens a parallel region on a device.

#ifndef XTEAM_KMPC_PARALLEL_H
#define XTEAM_KMPC_PARALLEL_H

#include "ParallelRegion.h"
#include "kmpc/Functions.h"

namespace xteam::kmpc {

struct ParallelCall : CallView<ParallelCall, Fn::Parallel> {
  /// A region's parameters are two pointers to thread numbers, and then what it
  /// captures. Each capture takes one pointer's room in the list.
  static constexpr unsigned FirstCapture = 2, CaptureBytes = 8;

  Value *location() const { return operand(0); }
  /// The `if` clause, as an integer.
  Value *condition() const { return operand(2); }
  /// The `num_threads` clause, or -1.
  Value *numThreads() const { return operand(3); }
  /// Null in a form that no compiler emits.
  Function *region() const { return dyn_cast<Function>(operand(5)); }
  /// What the workers of a generic kernel call. It fetches the captures.
  Value *wrapper() const { return operand(6); }
  /// Only the regions of SPMD kernels lack one.
  bool hasWrapper() const { return !isa<ConstantPointerNull>(wrapper()); }
  Use &captures() const { return operand(7); }

  /// Whether the region is the compiler's own, without `strict` threads.
  bool isPlain() const { return hasFlags(0); }
  /// Whether the region's one capture is the list itself.
  bool takesList() const { return hasFlags(abi::RegionTakesList); }
  void setRegionThatTakesList(Function &Region) const {
    operand(5).set(&Region);
    flags().set(ConstantInt::get(flags()->getType(), abi::RegionTakesList));
  }

private:
  Use &flags() const { return operand(9); }
  bool hasFlags(uint64_t Wanted) const {
    const auto *Flags = dyn_cast<ConstantInt>(flags());
    return Flags && Flags->equalsInt(Wanted);
  }
};

/// Asks whether this thread runs a `single`, `master` or `masked` construct.
struct OneThreadCall : CallView<OneThreadCall, Fn::FirstThread, Fn::Masked> {
  /// Xteam's runtime gives `single` to the first thread.
  Value *chosenThread() const {
    return isCall(Call, Fn::Masked) ? operand(2).get()
                                    : Constant::getNullValue(Call->getType());
  }
};

/// OpenMPOpt's barrier after code that it leaves to thread 0.
struct GuardBarrier : CallView<GuardBarrier, Fn::GuardBarrier> {
  /// The query that starts the guard. Null for any other use of the barrier.
  Instruction *threadQuery() const {
    return isCall(operand(1), Fn::HardwareThread)
               ? cast<Instruction>(operand(1))
               : nullptr;
  }
};

} // namespace xteam::kmpc

#endif
