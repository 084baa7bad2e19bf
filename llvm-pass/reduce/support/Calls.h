// Finding, classifying and emitting calls.

#ifndef XTEAM_REDUCE_SUPPORT_CALLS_H
#define XTEAM_REDUCE_SUPPORT_CALLS_H

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IRBuilder.h"

namespace xteam {

/// Empty unless `I` is a direct call.
llvm::StringRef calleeName(const llvm::Instruction &I);

/// The calls in `F` to functions whose names start with `Prefix`.
llvm::SmallVector<llvm::CallInst *> callsTo(llvm::Function &F,
                                            llvm::StringRef Prefix);

/// Positions of the arguments of __kmpc_parallel_60.
enum ParallelArgument : unsigned {
  LocationArgument = 0,
  ConditionArgument = 2,
  ThreadsArgument = 3,
  RegionArgument = 5,
  WrapperArgument = 6,
  CapturesArgument = 7,
  FlagsArgument = 9,
};

/// What a call that was not inlined can learn or do.
enum class CallKind {
  /// At most reads and writes through its arguments.
  Computes,
  /// May touch any memory, print, or end the program.
  Acts,
  /// Tells which team calls it.
  ObservesTeam,
  /// Tells which thread calls it, or talks to other threads.
  ObservesThread,
  /// May do anything, and may need the runtime's state.
  Unknown,
};

CallKind classify(const llvm::CallBase &Call);

/// Whether `I` names a variable that each team has for itself.
bool usesTeamMemory(const llvm::Instruction &I);

/// Vendor maths. It is never inlined, so that all targets see the same loop.
bool isMathCall(const llvm::Instruction &I);

/// Whether only its definition can tell what a call does.
bool needsDefinition(const llvm::CallBase &Call);

/// `Root` and all functions that it calls or names, transitively.
llvm::SmallSetVector<const llvm::Function *, 16>
findReached(const llvm::Function &Root);

/// A call to openmp/device/fused, whose name starts with this.
inline constexpr llvm::StringLiteral RuntimePrefix = "__xteam_";

enum class Effect {
  /// The result depends on the arguments and the thread alone.
  None,
  /// Only reads what the arguments point to.
  ReadsArguments,
  /// Touches only what the arguments point to.
  Arguments,
  /// Meets other threads.
  Collective,
};

llvm::CallInst *callRuntime(llvm::IRBuilderBase &B, llvm::StringRef Name,
                            Effect Effects, llvm::Type *Result,
                            llvm::ArrayRef<llvm::Value *> Args);

/// Asks the runtime for a 32-bit number that depends on `Args` and the thread.
llvm::Value *ask(llvm::IRBuilderBase &B, llvm::StringRef Query,
                 llvm::ArrayRef<llvm::Value *> Args = {});

/// A barrier for all threads of the hardware's team.
void syncTeam(llvm::IRBuilderBase &B);

void markPointersNotCaptured(llvm::CallInst &Call);

} // namespace xteam

#endif
