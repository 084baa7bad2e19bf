// The calls that the plugin itself puts into a program. They work on a thread's
// own variables and on scratch, never on the program's data, and keep no
// address. Analyses ask isOwnCall, and see through them.

#ifndef XTEAM_SUPPORT_OWNCALLS_H
#define XTEAM_SUPPORT_OWNCALLS_H

#include "Runtime.h"
#include "kmpc/Functions.h"

namespace xteam {

/// The functions of Runtime.def.
enum class Runtime {
#define XTEAM_DEVICE_FUNCTION(Id, ...) Id,
#define XTEAM_HOST_FUNCTION(Id, ...) Id,
#include "Runtime.def"
  Other
};

/// `F` may be null.
Runtime identifyRuntime(const llvm::Function *F);
bool isCall(const llvm::Value *V, llvm::ArrayRef<Runtime> Any);
llvm::SmallVector<llvm::CallInst *> callsTo(llvm::Function &Within,
                                            llvm::ArrayRef<Runtime> Any);

llvm::Function &declare(llvm::Module &M, Runtime Which);

/// The arguments must have the listed types, but pointers may be in any address
/// space.
llvm::CallInst *callRuntime(llvm::IRBuilderBase &B, Runtime Which,
                            llvm::ArrayRef<llvm::Value *> Args = {});

/// A barrier for all threads of the hardware's team.
void syncTeam(llvm::IRBuilderBase &B);

/// Stands for something that a later step supplies. That step must remove it.
llvm::CallInst *callPlaceholder(llvm::IRBuilderBase &B, const llvm::Twine &Name,
                                abi::Effect Effects, llvm::Type *Result,
                                llvm::ArrayRef<llvm::Value *> Args = {});

/// Makes a function that the plugin has generated count as the runtime's.
void markAsHelper(llvm::Function &F);

/// A function of the device runtime's list, a helper or a placeholder.
bool isOwnFunction(const llvm::Function &F);
bool isOwnCall(const llvm::Instruction &I);

/// Whether `F` is inlined at the link, at every level. Through a pointer, such
/// functions call only what they are passed.
bool isInlinedRuntime(const llvm::Function &F);

/// A marker stands for a construct, and LLVM's simplifications neither move,
/// copy nor merge it. It has no effect that the program could see.
llvm::CallInst *callMarker(llvm::IRBuilderBase &B, const llvm::Twine &Name,
                           llvm::FunctionType *Signature,
                           llvm::ArrayRef<llvm::Value *> Args);
bool isMarker(const llvm::Instruction &I);

/// The calls of the marker or placeholder of this name.
llvm::SmallVector<llvm::CallInst *> callsNamed(llvm::Function &Within,
                                               llvm::StringRef Name);

} // namespace xteam

#endif
