// Pointers, and the objects that they point into.

#ifndef XTEAM_SUPPORT_MEMORY_H
#define XTEAM_SUPPORT_MEMORY_H

#include "llvm/IR/IRBuilder.h"
#include "llvm/Support/AMDGPUAddrSpace.h"
#include "llvm/Support/NVPTXAddrSpace.h"

namespace xteam {

/// Both vendors use the same numbers.
inline constexpr unsigned SharedAddressSpace = llvm::AMDGPUAS::LOCAL_ADDRESS,
                          StackAddressSpace = llvm::AMDGPUAS::PRIVATE_ADDRESS;
static_assert(SharedAddressSpace == llvm::NVPTXAS::ADDRESS_SPACE_SHARED &&
              StackAddressSpace == llvm::NVPTXAS::ADDRESS_SPACE_LOCAL);

/// All objects that `Pointer` may be derived from.
llvm::SmallVector<const llvm::Value *> objectsOf(const llvm::Value *Pointer);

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

/// For an object of constant size.
uint64_t bytesOf(const llvm::AllocaInst &Object);

/// The most that one variable may take of the stack of `F`.
uint64_t maxVariableBytes(const llvm::Function &F);

} // namespace xteam

#endif
