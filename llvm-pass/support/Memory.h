// Pointers, and the objects that they point into.

#ifndef XTEAM_SUPPORT_MEMORY_H
#define XTEAM_SUPPORT_MEMORY_H

#include "LLVM.h"
#include "llvm/Support/AMDGPUAddrSpace.h"
#include "llvm/Support/NVPTXAddrSpace.h"

namespace xteam {

/// Both vendors use the same numbers.
inline constexpr unsigned SharedAddressSpace = AMDGPUAS::LOCAL_ADDRESS,
                          StackAddressSpace = AMDGPUAS::PRIVATE_ADDRESS;
static_assert(SharedAddressSpace == NVPTXAS::ADDRESS_SPACE_SHARED &&
              StackAddressSpace == NVPTXAS::ADDRESS_SPACE_LOCAL);

/// All objects that `Pointer` may be derived from.
SmallVector<const Value *> objectsOf(const Value *Pointer);

/// The one object that `Pointer` is derived from, or null.
Value *objectOf(Value *Pointer);

/// The byte offset of `Pointer` in `Object`, if it is a constant.
std::optional<int64_t> constantOffset(const Value *Pointer, const Value *Object,
                                      const DataLayout &DL);

/// Whether only GEPs and casts lead from `Object` to `Pointer`.
bool isIndexedFrom(const Value *Pointer, const Value *Object);

/// The 32-bit element number of a pointer that isIndexedFrom its array.
Value *emitElementIndex(IRBuilderBase &B, Value *Pointer, const Value *Array,
                        uint64_t ElementBytes);

/// The variables on the stack of `F` whose place is fixed.
SmallVector<AllocaInst *> fixedVariables(Function &F);

/// For an object of constant size.
uint64_t bytesOf(const AllocaInst &Object);

/// The most that one variable may take of the stack of `F`.
uint64_t maxVariableBytes(const Function &F);

} // namespace xteam

#endif
