// Which instructions touch an object, and which threads can see their effects.

#ifndef XTEAM_SUPPORT_ACCESSES_H
#define XTEAM_SUPPORT_ACCESSES_H

#include "LLVM.h"

namespace xteam {

struct Access {
  Instruction *User;
  Value *Pointer;
  bool Writes;
};

/// `Object` and what offsets, casts and choices make of it.
SmallSetVector<Value *, 16> pointersInto(Value *Object);

/// The loads, stores, atomics, copies and maths calls that may touch `Object`.
/// Nothing if its address goes anywhere else but into a comparison or one of
/// the plugin's own calls.
std::optional<SmallVector<Access>> accessesOf(Value *Object);

/// Ordered: each tells less than the one before.
enum class Visibility {
  /// No memory is touched.
  None,
  /// The thread's own stack.
  Private,
  /// Memory that other threads can see.
  Public,
  Either,
};

/// Valid until an address on the stack is stored or passed somewhere new.
class MemoryVisibility {
public:
  explicit MemoryVisibility(Function &F);

  Visibility readBy(const Instruction &I) const;
  Visibility writtenBy(const Instruction &I) const;
  bool mayTouchPublic(const Instruction &I) const {
    return std::max(readBy(I), writtenBy(I)) >= Visibility::Public;
  }

  /// Whether `I` is the program's own, and others may see what it writes.
  bool isSideEffect(const Instruction &I) const;

private:
  Visibility of(const Value *Pointer) const;
  Visibility touchedBy(const Instruction &I) const;
  Visibility touchedByCall(const CallBase &Call) const;

  bool StackEscapes = false;
};

} // namespace xteam

#endif
