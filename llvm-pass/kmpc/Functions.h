// Finds and emits calls of the functions in Functions.def.

#ifndef XTEAM_KMPC_FUNCTIONS_H
#define XTEAM_KMPC_FUNCTIONS_H

#include "LLVM.h"

namespace xteam {

/// Null unless `V` is a direct call.
Function *calleeOf(const Value *V);
/// Empty unless `I` is a direct call.
StringRef calleeName(const Instruction &I);

SmallVector<CallInst *>
findCalls(Function &Within,
          function_ref<bool(const Function &Callee)> IsWanted);
SmallVector<CallInst *> callsOf(Function &Callee);

namespace kmpc {

enum class Fn {
#define KMPC_FUNCTION(Id, ...) Id,
#include "kmpc/Functions.def"
  Other
};

/// `F` may be null.
Fn identify(const Function *F);
StringRef nameOf(Fn Which);

/// Whether `F` is any of the runtime's functions for compilers, listed or not.
bool isEntryPoint(const Function &F);
/// Whether `F` is any of OpenMP's routines for programs, listed or not.
bool isRoutine(const Function &F);

bool isCall(const Value *V, ArrayRef<Fn> Any);
SmallVector<CallInst *> callsTo(Function &Within, ArrayRef<Fn> Any);
SmallVector<CallInst *> callsTo(Module &Within, ArrayRef<Fn> Any);
bool hasCall(Function &Within, ArrayRef<Fn> Any);

/// Declares the function, if need be, with the types of these arguments.
CallInst *emitCall(IRBuilderBase &B, Fn Which, Type *Result,
                   ArrayRef<Value *> Args = {});
Value *emitGlobalThreadNumber(IRBuilderBase &B, Value *Location);

/// The base of the types that name the operands of a call.
// NOLINTNEXTLINE(bugprone-crtp-constructor-accessibility): views are aggregates
template <class View, Fn... Any> struct CallView {
  CallInst *Call = nullptr;

  CallInst *operator->() const { return Call; }

  static std::optional<View> match(const Value *V) {
    if (!isCall(V, {Any...}))
      return std::nullopt;
    return View{{cast<CallInst>(const_cast<Value *>(V))}};
  }

  /// All such calls in a function or module.
  template <class Unit> static std::vector<View> in(Unit &Within) {
    std::vector<View> Views;
    for (CallInst *Each : callsTo(Within, {Any...}))
      Views.push_back({{Each}});
    return Views;
  }

protected:
  Use &operand(unsigned Position) const {
    return Call->getArgOperandUse(Position);
  }
};

} // namespace kmpc

using kmpc::Fn;

} // namespace xteam

#endif
