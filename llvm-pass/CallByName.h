// Calls a function of a host library, which it declares if need be.

#ifndef XTEAM_CALLBYNAME_H
#define XTEAM_CALLBYNAME_H

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

namespace xteam {

inline llvm::CallInst *callByName(llvm::IRBuilderBase &B, llvm::StringRef Name,
                                  llvm::Type *Result,
                                  llvm::ArrayRef<llvm::Value *> Args) {
  const llvm::SmallVector<llvm::Type *> Types(
      map_range(Args, [](llvm::Value *Arg) { return Arg->getType(); }));
  return B.CreateCall(
      B.GetInsertBlock()->getModule()->getOrInsertFunction(
          Name, llvm::FunctionType::get(Result, Types, /*isVarArg=*/false)),
      Args);
}

} // namespace xteam

#endif
