// Clang globalises each local variable that another thread may reach, and
// OpenMPOpt moves most of them to the stack or to shared memory, whatever their
// size. Its own limit is no help: past it, a kernel that was made SPMD gives
// each thread a copy. This hides the large ones from it, and places those of
// recursive functions, which it does not see. It runs again at the link, which
// knows more of the program.

#include "kmpc/Kernel.h"
#include "kmpc/Variables.h"
#include "support/CallGraph.h"
#include "support/Flow.h"
#include "support/Memory.h"
#include "support/OwnCalls.h"
#include "support/Policy.h"
#include "workarounds/Workarounds.h"

namespace xteam::workarounds {

using kmpc::GlobalisedVariable;

/// A run-time size counts as too large for anything.
static uint64_t bytesIn(const Value *Size) {
  const auto *Bytes = dyn_cast<ConstantInt>(Size);
  return Bytes ? Bytes->getZExtValue() : UINT64_MAX;
}

/// Xteam's own functions do the same, under names that OpenMPOpt does not know.
static void hide(GlobalisedVariable Variable) {
  Module &M = *Variable->getModule();
  Variable->setCalledFunction(&declare(M, Runtime::Allocate));
  for (CallInst *Release : Variable.releases())
    Release->setCalledFunction(&declare(M, Runtime::Release));
}

static void moveToStack(CallInst &Hidden, uint64_t Bytes) {
  for (User *U : to_vector(Hidden.users()))
    if (isCall(U, Runtime::Release))
      cast<CallInst>(U)->eraseFromParent();
  BasicBlock &Entry = Hidden.getFunction()->getEntryBlock();
  IRBuilder<> B(&Entry, Entry.begin());
  AllocaInst *Local = B.CreateAlloca(ArrayType::get(B.getInt8Ty(), Bytes));
  // The IR does not show `alignas`, but the size is a multiple of it.
  Local->setAlignment(std::max(Hidden.getRetAlign().valueOrOne(),
                               commonAlignment(Align(64), Bytes)));
  Hidden.replaceAllUsesWith(B.CreateAddrSpaceCast(Local, Hidden.getType()));
  Hidden.eraseFromParent();
}

/// Whether `F` may hand its variables to other threads through the runtime.
static bool meetsOtherThreads(Function &F) {
  return any_of(findCalls(F, kmpc::isEntryPoint), [](const CallInst *Call) {
    return !kmpc::isCall(Call, {Fn::AllocShared, Fn::FreeShared});
  });
}

static bool staysInThread(CallInst &Variable) {
  const Flow Address = followAddress(Variable);
  return !Address.Escapes && !Address.EntersRegion && !Address.ReducedByTeams;
}

static uint64_t maxBytesOnStack(const Function &F, bool IsRecursive) {
  if (!IsRecursive)
    return maxVariableBytes(F);
  return F.getParent()->getTargetTriple().isNVPTX()
             ? policy::MaxNvidiaRecursiveVariableBytes
             : policy::MaxAmdRecursiveVariableBytes;
}

static void placeLocalsOf(Function &F, bool IsRecursive) {
  const bool HasTeamVariables =
      kmpc::hasCall(F, {Fn::Parallel, Fn::TeamsReduce});
  uint64_t Left = policy::MaxSharedBytesOfFunction;
  for (const GlobalisedVariable Variable : GlobalisedVariable::in(F)) {
    const uint64_t Bytes = bytesIn(Variable.bytes());
    if (IsRecursive || Bytes > (HasTeamVariables ? Left : maxVariableBytes(F)))
      hide(Variable);
    else if (HasTeamVariables)
      Left -= Bytes;
  }

  if (meetsOtherThreads(F))
    return;
  for (CallInst *Hidden : callsTo(F, Runtime::Allocate))
    if (const uint64_t Bytes = bytesIn(Hidden->getArgOperand(0));
        Bytes <= maxBytesOnStack(F, IsRecursive) && staysInThread(*Hidden))
      moveToStack(*Hidden, Bytes);
}

/// The variables of all functions that the main thread runs add up.
static void limitSharedMemory(Function &Kernel) {
  uint64_t Left = policy::MaxSharedBytesOfKernel;
  for (Function *F : findCalled(&Kernel))
    for (const GlobalisedVariable Variable : GlobalisedVariable::in(*F)) {
      if (staysInThread(*Variable.Call))
        continue;
      if (const uint64_t Bytes = bytesIn(Variable.bytes()); Bytes <= Left)
        Left -= Bytes;
      else
        hide(Variable);
    }
}

void placeLocals(Module &M) {
  SmallVector<Function *> Owners;
  for (Function &F : M)
    if (kmpc::hasCall(F, Fn::AllocShared) ||
        !callsTo(F, Runtime::Allocate).empty())
      Owners.push_back(&F);
  if (Owners.empty())
    return;
  WholeCallGraph Graph(M);
  for (Function *F : Owners)
    placeLocalsOf(*F, Graph.isRecursive(*F));
  for (Function *Kernel : kmpc::genericKernels(M))
    limitSharedMemory(*Kernel);
}

} // namespace xteam::workarounds
