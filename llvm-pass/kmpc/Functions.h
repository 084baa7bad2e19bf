// Finds and emits calls of the functions in Functions.def.

#ifndef XTEAM_KMPC_FUNCTIONS_H
#define XTEAM_KMPC_FUNCTIONS_H

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

namespace xteam {

/// Null unless `V` is a direct call.
llvm::Function *calleeOf(const llvm::Value *V);
/// Empty unless `I` is a direct call.
llvm::StringRef calleeName(const llvm::Instruction &I);

llvm::SmallVector<llvm::CallInst *>
findCalls(llvm::Function &Within,
          llvm::function_ref<bool(const llvm::Function &Callee)> IsWanted);
llvm::SmallVector<llvm::CallInst *> callsOf(llvm::Function &Callee);

namespace kmpc {

enum class Fn {
#define KMPC_FUNCTION(Id, ...) Id,
#include "kmpc/Functions.def"
  Other
};

/// `F` may be null.
Fn identify(const llvm::Function *F);
llvm::StringRef nameOf(Fn Which);

/// Whether `F` is any of the runtime's functions for compilers, listed or not.
bool isEntryPoint(const llvm::Function &F);
/// Whether `F` is any of OpenMP's routines for programs, listed or not.
bool isRoutine(const llvm::Function &F);

bool isCall(const llvm::Value *V, llvm::ArrayRef<Fn> Any);
llvm::SmallVector<llvm::CallInst *> callsTo(llvm::Function &Within,
                                            llvm::ArrayRef<Fn> Any);
llvm::SmallVector<llvm::CallInst *> callsTo(llvm::Module &Within,
                                            llvm::ArrayRef<Fn> Any);
bool hasCall(llvm::Function &Within, llvm::ArrayRef<Fn> Any);

/// Declares the function, if need be, with the types of these arguments.
llvm::CallInst *emitCall(llvm::IRBuilderBase &B, Fn Which, llvm::Type *Result,
                         llvm::ArrayRef<llvm::Value *> Args = {});
llvm::Value *emitGlobalThreadNumber(llvm::IRBuilderBase &B,
                                    llvm::Value *Location);

/// The base of the types that name the operands of a call.
template <class View, Fn... Any> struct CallView {
  llvm::CallInst *Call = nullptr;

  llvm::CallInst *operator->() const { return Call; }

  static std::optional<View> match(const llvm::Value *V) {
    if (!isCall(V, {Any...}))
      return std::nullopt;
    return View{{llvm::cast<llvm::CallInst>(const_cast<llvm::Value *>(V))}};
  }

  /// All such calls in a function or module.
  template <class Unit> static std::vector<View> in(Unit &Within) {
    std::vector<View> Views;
    for (llvm::CallInst *Each : callsTo(Within, {Any...}))
      Views.push_back({{Each}});
    return Views;
  }

protected:
  llvm::Use &operand(unsigned Position) const {
    return Call->getArgOperandUse(Position);
  }
};

} // namespace kmpc
} // namespace xteam

#endif
