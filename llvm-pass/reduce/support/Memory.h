// Which memory an instruction touches, and which instructions touch an object.

#ifndef XTEAM_REDUCE_SUPPORT_MEMORY_H
#define XTEAM_REDUCE_SUPPORT_MEMORY_H

#include "llvm/IR/IRBuilder.h"

namespace xteam {

/// Ordered: each tells less than the one before.
enum class Reach {
  Nothing,
  /// The thread's own stack.
  Private,
  /// Memory that other threads can see.
  Shared,
  Either,
};

/// Valid until an address on the stack is stored or passed somewhere new.
class MemoryReach {
public:
  explicit MemoryReach(llvm::Function &F);

  Reach of(const llvm::Value *Pointer) const;
  Reach readBy(const llvm::Instruction &I) const;
  Reach writtenBy(const llvm::Instruction &I) const;
  /// Whether `I` is the program's own, and others may see what it writes.
  bool isSideEffect(const llvm::Instruction &I) const;

private:
  Reach ofCall(const llvm::CallBase &Call) const;

  bool StackEscapes = false;
};

struct Access {
  llvm::Instruction *User;
  llvm::Value *Pointer;
  bool Writes;
};

/// The loads, stores, atomics, copies and maths calls that may touch `Object`,
/// or nothing if its address goes anywhere else but into a comparison, a marker
/// or the runtime.
std::optional<llvm::SmallVector<Access>> accessesOf(llvm::Value *Object);

/// Whether a pointer into `Object` is compared with anything but another one,
/// which can tell where the object lies.
bool isAddressCompared(llvm::Value *Object);

/// The one object that `Pointer` is derived from, or null.
llvm::Value *objectOf(llvm::Value *Pointer);

/// The byte offset of `Pointer` in `Object`, if it is a constant.
std::optional<int64_t> constantOffset(const llvm::Value *Pointer,
                                      const llvm::Value *Object,
                                      const llvm::DataLayout &DL);

/// Whether only GEPs and casts lead from `Object` to `Pointer`.
bool isIndexedFrom(const llvm::Value *Pointer, const llvm::Value *Object);

/// The 32-bit element number of a pointer that isIndexedFrom its array.
llvm::Value *emitElementIndex(llvm::IRBuilderBase &B, llvm::Value *Pointer,
                              const llvm::Value *Array, uint64_t ElementBytes);

uint64_t bytesOf(const llvm::AllocaInst &Object);

llvm::AllocaInst *createStackSlot(llvm::Function &F, llvm::Type *Stored);
llvm::AllocaInst *createStackSlot(llvm::Function &F, uint64_t Bytes,
                                  llvm::Align Alignment);

llvm::Value *offsetBy(llvm::IRBuilderBase &B, llvm::Value *Pointer,
                      int64_t Bytes);

} // namespace xteam

#endif
