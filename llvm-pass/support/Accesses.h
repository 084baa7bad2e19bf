// Which instructions touch an object, and who can see what an instruction
// touches.

#ifndef XTEAM_SUPPORT_ACCESSES_H
#define XTEAM_SUPPORT_ACCESSES_H

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InstrTypes.h"

namespace xteam {

struct Access {
  llvm::Instruction *User;
  llvm::Value *Pointer;
  bool Writes;
};

/// `Object` and what offsets, casts and choices make of it.
llvm::SmallSetVector<llvm::Value *, 16> pointersInto(llvm::Value *Object);

/// The loads, stores, atomics, copies and maths calls that may touch `Object`.
/// Nothing if its address goes anywhere else but into a comparison or one of
/// the plugin's own calls.
std::optional<llvm::SmallVector<Access>> accessesOf(llvm::Value *Object);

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
  explicit MemoryVisibility(llvm::Function &F);

  Visibility readBy(const llvm::Instruction &I) const;
  Visibility writtenBy(const llvm::Instruction &I) const;
  bool mayTouchPublic(const llvm::Instruction &I) const {
    return std::max(readBy(I), writtenBy(I)) >= Visibility::Public;
  }

  /// Whether `I` is the program's own, and others may see what it writes.
  bool isSideEffect(const llvm::Instruction &I) const;

private:
  Visibility of(const llvm::Value *Pointer) const;
  Visibility touchedBy(const llvm::Instruction &I) const;
  Visibility touchedByCall(const llvm::CallBase &Call) const;

  bool StackEscapes = false;
};

} // namespace xteam

#endif
