// Emits branches, variables and functions.

#ifndef XTEAM_SUPPORT_EMIT_H
#define XTEAM_SUPPORT_EMIT_H

#include "LLVM.h"

namespace xteam {

/// Starts a conditional at the builder and leaves the builder in it. Returns
/// the first instruction after it.
Instruction *enterIf(IRBuilderBase &B, Value *Condition);

/// Returns the last blocks of both branches, and leaves the builder after them.
std::pair<BasicBlock *, BasicBlock *> emitIfElse(IRBuilderBase &B,
                                                 Value *Condition,
                                                 function_ref<void()> Then,
                                                 function_ref<void()> Else);

/// Emits `Condition ? Then() : Else()` with a branch.
Value *emitChoice(IRBuilderBase &B, Value *Condition,
                  function_ref<Value *()> Then, function_ref<Value *()> Else);

/// Emits `while (Test()) Body();` and leaves the builder after it. Returns the
/// backedge.
Instruction *emitWhile(IRBuilderBase &B, function_ref<Value *()> Test,
                       function_ref<void()> Body);

/// The first instruction after the variables at the top of `F`.
Instruction *startOf(Function &F);

AllocaInst *createStackSlot(Function &F, Type *Stored);
AllocaInst *createStackSlot(Function &F, uint64_t Bytes, Align Alignment);

/// A variable that each team has for itself. An empty array stands for the
/// dynamic shared memory of the launch.
GlobalVariable *createSharedVariable(Module &M, Type *Stored, Align Alignment,
                                     const Twine &Name);

Value *offsetBy(IRBuilderBase &B, Value *Pointer, int64_t Bytes);

/// Adds an internal function without a body, for the processor of `Model`.
Function *createFunction(Function &Model, FunctionType *Type,
                         const Twine &Name);

/// Adds an empty `void (ptr, ptr)` that is always inlined.
Function *createCallback(Function &Model, const Twine &Name);

/// As createFunction, for code that was split off from `Model` and so shares
/// all its settings. Returns its empty entry block.
BasicBlock *addFunctionLike(Function &Model, FunctionType *Type,
                            const Twine &Name);

} // namespace xteam

#endif
