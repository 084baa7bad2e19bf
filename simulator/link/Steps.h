// The steps that turn a linked GPU module into x86-64 code for the engine, in
// the order in which they run, and what they share.

#ifndef XTEAM_SIMULATOR_LINK_STEPS_H
#define XTEAM_SIMULATOR_LINK_STEPS_H

#include "Interface.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

namespace xteam::sim {

using namespace llvm;

inline constexpr unsigned SharedSpace = 3;
inline constexpr unsigned PrivateSpace = 5;

/// Marks the functions that libomptarget looks up by name.
inline constexpr StringLiteral LauncherAttribute = "xteam-launcher";

struct SharedSlot {
  std::string Name;
  uint64_t Number;
  uint64_t Bytes;
};

using SharedLayout = MapVector<GlobalVariable *, SharedSlot>;

/// The stack that a function takes on a GPU, with all that it calls.
struct StackNeed {
  uint64_t Bytes = 0;
  bool IsUnbounded = false;
};

using StackNeeds = DenseMap<const Function *, StackNeed>;

[[noreturn]] void linkError(const Twine &Message);

/// Calls the engine's function "sim.<Name>".
CallInst *callEngine(IRBuilder<> &B, StringRef Name, Type *Result,
                     ArrayRef<Value *> Arguments = {});

/// The address of a field of the current thread's Registers.
Value *registerAddress(IRBuilder<> &B, size_t Offset);

/// The first place in a function after its variables.
inline BasicBlock::iterator bodyStart(Function &F) {
  return F.getEntryBlock().getFirstNonPHIOrDbgOrAlloca();
}

/// A copy, so that the caller may add and remove instructions.
SmallVector<Instruction *, 0> instructionsOf(Module &M);

/// The C library's name for a function of libdevice or OCML, or nothing. If it
/// has no such function, the final link says so.
std::string mathLibraryName(StringRef Name);

/// Does what a GPU's code generator would still do to the module.
void finishLowering(Module &M);

/// Also makes each thread count its stack as it runs.
StackNeeds countStacks(Module &M);

/// Reports uses of values that were shuffled from absent lanes.
void trackAbsentLanes(Module &M);

/// Checks addresses, alignment, stack depth and unreachable code.
void addChecks(Module &M);

/// Makes each thread record where it is when it meets or waits for others.
void trackConvergence(Module &M);

SharedLayout layOutSharedMemory(Module &M);

/// Puts a launcher in each kernel's place, and in that of each constructor.
void addLaunchers(Module &M, const SharedLayout &Shared,
                  const StackNeeds &Stacks);

/// Points each shared variable into the memory of the current team.
void relocateSharedMemory(const SharedLayout &Shared);

/// Sends intrinsics and library calls to the engine or the C library.
void bindCalls(Module &M, const StringSet<> &EngineSymbols);

/// Gives the module the host's data layout, with every byte in its old place.
void changeDataLayout(Module &M, const DataLayout &Host);

} // namespace xteam::sim

#endif
