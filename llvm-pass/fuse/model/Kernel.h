// The working copy of a kernel. Every step changes the copy, so a step that
// refuses leaves the original as the compiler made it.

#ifndef XTEAM_FUSE_MODEL_KERNEL_H
#define XTEAM_FUSE_MODEL_KERNEL_H

#include "KernelPlan.h"
#include "kmpc/Kernel.h"

namespace xteam::fuse {

class Kernel {
public:
  /// Copies `Original`, and adds every argument that the copy may come to need.
  Kernel(Function &Original, kmpc::KernelEnvironment Environment);
  Kernel(const Kernel &) = delete;
  Kernel &operator=(const Kernel &) = delete;
  ~Kernel();

  /// The copy's parameters for the program's variables.
  MutableArrayRef<Argument> variables() const;
  Argument *argument(abi::ExtraArgument Which) const;
  Argument *carriedWord(unsigned Index) const;
  /// Tests one of abi::LaunchFlag.
  Value *hasFlag(IRBuilderBase &B, uint64_t Flag) const;

  Function &Original;
  const kmpc::KernelEnvironment Environment;
  Function &F;
};

/// Hands out the scratch that is zero before and after each launch.
class ZeroedScratch {
public:
  explicit ZeroedScratch(const Kernel &K) : K(K) {}
  Value *take(IRBuilderBase &B, uint64_t Bytes);
  uint64_t bytes() const { return Taken; }

private:
  const Kernel &K;
  uint64_t Taken = 0;
};

/// Why a kernel is not fused, and what its author can change.
inline Error refuse(const Twine &Reason) { return createStringError(Reason); }

/// Only large variables keep their lifetime markers, which let them take turns
/// in one place on the stack. Reduction items do not: the runtime's steps use
/// them at other times than the program did.
void removeNeedlessLifetimes(Function &F);

/// The most bytes of variables that are alive at once.
uint64_t stackBytes(Function &F);

} // namespace xteam::fuse

#endif
