// How the compilers place variables, and hand them to the runtime.

#ifndef XTEAM_KMPC_VARIABLES_H
#define XTEAM_KMPC_VARIABLES_H

#include "kmpc/Functions.h"

namespace xteam::kmpc {

/// Clang *globalises* a local variable that another thread may reach: it takes
/// it from the runtime's heap instead of the stack.
struct GlobalisedVariable : CallView<GlobalisedVariable, Fn::AllocShared> {
  Value *bytes() const { return operand(0); }
  std::optional<uint64_t> constantBytes() const;
  SmallVector<CallInst *> releases() const;
  void resize(Value *Bytes) const;

  static GlobalisedVariable emit(IRBuilderBase &B, uint64_t Bytes);
  void emitRelease(IRBuilderBase &B) const;
};

/// Whether `I` makes a local variable, on the stack or globalised.
bool isVariable(const Instruction &I);

/// A variable with an `allocate` clause or directive, and no alignment.
struct AllocatedVariable : CallView<AllocatedVariable, Fn::Alloc> {
  Value *bytes() const { return operand(1); }
};

/// The stores that fill a list of pointers on the stack of `Call`'s function.
SmallVector<StoreInst *> storesIntoList(const Use &List);

/// The variable on the stack, if any, whose address is stored.
AllocaInst *storedLocal(StoreInst &Store);

struct CopyprivateCall : CallView<CopyprivateCall, Fn::Copyprivate> {
  Use &list() const { return operand(3); }
};

} // namespace xteam::kmpc

#endif
