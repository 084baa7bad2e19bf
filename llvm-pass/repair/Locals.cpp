// Clang puts on the heap each local variable that another thread may reach, and
// OpenMPOpt moves most of them to the stack or to shared memory, whatever their
// size. Its own limit is no help: past it, a kernel that was made SPMD gives
// each thread a copy. This hides the large ones from it, and places those of
// recursive functions, which it does not see. It runs again at the link, which
// knows more of the program.

#include "link/Reach.h"
#include "repair/Repair.h"

#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace xteam;
using namespace xteam::repair;

static constexpr StringLiteral Allocate = "__kmpc_alloc_shared",
                               Release = "__kmpc_free_shared",
                               HiddenAllocate = "__xteam_allocate",
                               HiddenRelease = "__xteam_release";

/// Recursion has little stack, so larger variables stay on the heap. On NVIDIA
/// the link sets more aside for them.
static uint64_t maxRecursiveBytes(const Function &F) {
  return F.getParent()->getTargetTriple().isNVPTX() ? 1024 : 128;
}

/// A run-time size counts as too large for anything.
static uint64_t bytesIn(const CallInst &Allocation) {
  const auto *Bytes = dyn_cast<ConstantInt>(Allocation.getArgOperand(0));
  return Bytes ? Bytes->getZExtValue() : UINT64_MAX;
}

static SmallVector<CallInst *> releasesOf(CallInst &Allocation) {
  SmallVector<CallInst *> Releases;
  for (User *U : Allocation.users())
    if (is_contained({Release, HiddenRelease},
                     calleeName(*cast<Instruction>(U))))
      Releases.push_back(cast<CallInst>(U));
  return Releases;
}

static void hide(CallInst &Allocation) {
  const auto Redirect = [](CallInst &Call, StringRef Name) {
    Call.setCalledFunction(
        Call.getModule()->getOrInsertFunction(Name, Call.getFunctionType()));
  };
  Redirect(Allocation, HiddenAllocate);
  for (CallInst *Call : releasesOf(Allocation))
    Redirect(*Call, HiddenRelease);
}

static void moveToStack(CallInst &Allocation) {
  for (CallInst *Call : releasesOf(Allocation))
    Call->eraseFromParent();
  BasicBlock &Entry = Allocation.getFunction()->getEntryBlock();
  IRBuilder<> Builder(&Entry, Entry.begin());
  AllocaInst *Local = Builder.CreateAlloca(
      ArrayType::get(Builder.getInt8Ty(), bytesIn(Allocation)));
  // The IR does not show `alignas`, but the size is a multiple of it.
  Local->setAlignment(
      std::max(Allocation.getRetAlign().valueOrOne(),
               commonAlignment(Align(64), bytesIn(Allocation))));
  Allocation.replaceAllUsesWith(
      Builder.CreateAddrSpaceCast(Local, Allocation.getType()));
  Allocation.eraseFromParent();
}

/// Whether `F` may hand its variables to other threads through the runtime.
static bool meetsOtherThreads(Function &F) {
  return any_of(callsTo(F, "__kmpc_"), [](const CallInst *Call) {
    return !is_contained({Allocate, Release}, calleeName(*Call));
  });
}

static bool staysInThread(CallInst &Allocation) {
  const Flow Address = followAddress(Allocation);
  return !Address.Escapes && !Address.EntersRegion && !Address.ReducedByTeams;
}

static void placeLocalsOf(Function &F, Reach &Graph) {
  const bool IsRecursive = Graph.isRecursive(F);
  const bool HasTeamVariables =
      !callsTo(F, "__kmpc_parallel_60").empty() ||
      !callsTo(F, "__kmpc_nvptx_teams_reduce").empty();
  uint64_t Left = MaxSharedBytes;
  for (CallInst *Allocation : callsTo(F, Allocate)) {
    const uint64_t Bytes = bytesIn(*Allocation);
    if (IsRecursive || Bytes > (HasTeamVariables ? Left : maxStackBytes(F)))
      hide(*Allocation);
    else if (HasTeamVariables)
      Left -= Bytes;
  }

  if (meetsOtherThreads(F))
    return;
  const uint64_t Limit = IsRecursive ? maxRecursiveBytes(F) : maxStackBytes(F);
  for (CallInst *Allocation : callsTo(F, HiddenAllocate))
    if (bytesIn(*Allocation) <= Limit && staysInThread(*Allocation))
      moveToStack(*Allocation);
}

/// The variables of all functions that the main thread runs add up.
static void limitSharedMemory(Function &Kernel) {
  uint64_t Left = 2 * MaxSharedBytes;
  FunctionSet Called;
  Called.insert(&Kernel);
  for (size_t Next = 0; Next < Called.size(); ++Next)
    for (Instruction &I : instructions(Called[Next])) {
      const StringRef Name = calleeName(I);
      if (Name.empty())
        continue;
      auto &Call = cast<CallInst>(I);
      if (!Name.starts_with("__kmpc_"))
        Called.insert(Call.getCalledFunction());
      if (Name != Allocate || staysInThread(Call))
        continue;
      if (bytesIn(Call) > Left)
        hide(Call);
      else
        Left -= bytesIn(Call);
    }
}

bool repair::placeLocals(Module &M) {
  FunctionSet Owners;
  for (const StringRef Name : {Allocate, HiddenAllocate})
    for (CallInst *Allocation : allCallsTo(M, Name))
      Owners.insert(Allocation->getFunction());
  if (Owners.empty())
    return false;
  Reach Graph(M);
  for (Function *F : Owners)
    placeLocalsOf(*F, Graph);
  for (Function *Kernel : genericKernels(M))
    limitSharedMemory(*Kernel);
  return true;
}
