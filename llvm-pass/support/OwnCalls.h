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
Runtime identifyRuntime(const Function *F);
bool isCall(const Value *V, ArrayRef<Runtime> Any);
SmallVector<CallInst *> callsTo(Function &Within, ArrayRef<Runtime> Any);

Function &declare(Module &M, Runtime Which);

/// The arguments have the listed types, with pointers in any address space.
CallInst *callRuntime(IRBuilderBase &B, Runtime Which,
                      ArrayRef<Value *> Args = {});

/// A barrier for all threads of the hardware's team.
void syncTeam(IRBuilderBase &B);

/// Stands for something that a later step supplies. That step must remove it.
CallInst *callPlaceholder(IRBuilderBase &B, const Twine &Name,
                          abi::Effect Effects, Type *Result,
                          ArrayRef<Value *> Args = {});

/// Makes a function that the plugin has generated count as the runtime's.
void markAsHelper(Function &F);

/// A function of the device runtime's list, a helper or a placeholder.
bool isOwnFunction(const Function &F);
bool isOwnCall(const Instruction &I);

/// Whether `F` is inlined at the link, at every level. Through a pointer, such
/// functions call only what they are passed.
bool isInlinedRuntime(const Function &F);

/// A marker stands for a construct, and LLVM's simplifications neither move,
/// copy nor merge it. It has no effect that the program could see.
CallInst *callMarker(IRBuilderBase &B, const Twine &Name,
                     FunctionType *Signature, ArrayRef<Value *> Args);
bool isMarker(const Instruction &I);

/// The calls of the marker or placeholder of this name.
SmallVector<CallInst *> callsNamed(Function &Within, StringRef Name);

} // namespace xteam

#endif
