// Emits branches, variables and functions.

#ifndef XTEAM_SUPPORT_EMIT_H
#define XTEAM_SUPPORT_EMIT_H

#include "llvm/IR/IRBuilder.h"

namespace xteam {

/// Starts a conditional at the builder and leaves the builder in it. Returns
/// the first instruction after it.
llvm::Instruction *enterIf(llvm::IRBuilderBase &B, llvm::Value *Condition);

/// Returns the last blocks of both branches, and leaves the builder after them.
std::pair<llvm::BasicBlock *, llvm::BasicBlock *>
emitIfElse(llvm::IRBuilderBase &B, llvm::Value *Condition,
           llvm::function_ref<void()> Then, llvm::function_ref<void()> Else);

/// Emits `Condition ? Then() : Else()` with a branch.
llvm::Value *emitChoice(llvm::IRBuilderBase &B, llvm::Value *Condition,
                        llvm::function_ref<llvm::Value *()> Then,
                        llvm::function_ref<llvm::Value *()> Else);

/// The first instruction after the variables at the top of `F`.
llvm::Instruction *startOf(llvm::Function &F);

llvm::AllocaInst *createStackSlot(llvm::Function &F, llvm::Type *Stored);
llvm::AllocaInst *createStackSlot(llvm::Function &F, uint64_t Bytes,
                                  llvm::Align Alignment);

/// A variable that each team has for itself. An empty array stands for the
/// dynamic shared memory of the launch.
llvm::GlobalVariable *createSharedVariable(llvm::Module &M, llvm::Type *Stored,
                                           llvm::Align Alignment,
                                           const llvm::Twine &Name);

llvm::Value *offsetBy(llvm::IRBuilderBase &B, llvm::Value *Pointer,
                      int64_t Bytes);

/// Adds an internal function without a body, for the processor of `Model`.
llvm::Function *createFunction(llvm::Function &Model, llvm::FunctionType *Type,
                               const llvm::Twine &Name);

/// Adds an empty `void (ptr, ptr)` that is always inlined.
llvm::Function *createCallback(llvm::Function &Model, const llvm::Twine &Name);

/// As createFunction, for code that was split off from `Model` and so shares
/// all its settings. Returns its empty entry block.
llvm::BasicBlock *addFunctionLike(llvm::Function &Model,
                                  llvm::FunctionType *Type,
                                  const llvm::Twine &Name);

} // namespace xteam

#endif
