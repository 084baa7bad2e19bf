// Spares small arguments their copies around a launch. One that the kernel
// touches only to store its result may point to host memory. Reading from there
// would still cost a trip over the bus, so old values are carried in extra
// arguments, and so is what the kernel only reads.

#ifndef XTEAM_FUSE_LAUNCH_ARGUMENTS_H
#define XTEAM_FUSE_LAUNCH_ARGUMENTS_H

#include "fuse/model/Kernel.h"
#include "support/Accesses.h"

namespace xteam::fuse {

/// A pointer parameter whose address the kernel cannot observe, so that the
/// host may pass another address, or null.
struct PlainArgument {
  Argument *Pointer;
  SmallVector<Access> Accesses;

  bool isWritten() const {
    return any_of(Accesses, [](const Access &A) { return A.Writes; });
  }
};

/// Leaves out those that the kernel does not use.
SmallVector<PlainArgument> findPlainArguments(const Kernel &K);

/// A place on the stack for the carried bytes of one argument.
class CarriedCopy {
public:
  CarriedCopy(const Kernel &K, Argument *Pointer, const abi::ArgumentPlan &Plan,
              uint64_t Flag);

  uint64_t words() const;
  /// Whether this launch carries the argument.
  Value *isCarried(IRBuilderBase &B) const;
  void fillFromWords(IRBuilderBase &B) const;
  void fillFromMemory(IRBuilderBase &B) const;
  /// Sends the copy's words to the host's mailbox.
  void mail(IRBuilderBase &B) const;
  /// Makes `I`, which is `A` or a clone of it, access the copy.
  void redirect(const Access &A, Instruction *I) const;

private:
  /// The place for the byte at `Offset` from the argument.
  Value *at(IRBuilderBase &B, int64_t Offset) const;
  Value *word(IRBuilderBase &B, uint64_t Index) const;

  const Kernel &K;
  Argument *Pointer;
  abi::ArgumentPlan Plan;
  uint64_t Flag;
  int64_t SkippedBytes;
  AllocaInst *Slot;
};

/// The fields are as in abi::KernelPlan.
struct ArgumentPlans {
  SmallVector<abi::ArgumentPlan> Arguments;
  uint32_t CarriedWords = 0;
  uint32_t MailedWords = 0;

  /// Lists the argument if there is room. Returns its copy if it is carried.
  std::optional<CarriedCopy> add(const Kernel &K, const PlainArgument &Added,
                                 abi::ArgumentUse Use);
};

} // namespace xteam::fuse

#endif
