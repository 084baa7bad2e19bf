// Gives the threads of an SPMD kernel one copy of the variables that they
// should share, where clang gives each its own.

#include "kmpc/Kernel.h"
#include "kmpc/Outlined.h"
#include "kmpc/Parallel.h"
#include "kmpc/Variables.h"
#include "support/Emit.h"
#include "support/Flow.h"
#include "support/OwnCalls.h"
#include "support/Policy.h"
#include "support/Simplify.h"
#include "workarounds/Workarounds.h"
#include "llvm/Frontend/OpenMP/OMP.h"

namespace xteam::workarounds {

static AllocaInst &localAt(const Use &Address) {
  return *cast<AllocaInst>(getUnderlyingObject(Address));
}

/// The size of the local variable that `Address` points into. One of run-time
/// length counts as too large to share.
static uint64_t bytesAt(const Use &Address) {
  const AllocaInst &Local = localAt(Address);
  return Local.getAllocationSize(Local.getDataLayout())
      .value_or(TypeSize::getFixed(policy::MaxSharedBytesOfFunction + 1));
}

static void share(Use &Address, CallInst &Call) {
  AllocaInst &Local = localAt(Address);
  IRBuilder<> B(cast<Instruction>(Address.getUser()));
  Value *Bytes = B.getInt64(bytesAt(Address));
  Value *Shared = B.CreateAddrSpaceCast(
      createSharedVariable(*Local.getModule(),
                           ArrayType::get(B.getInt8Ty(), bytesAt(Address)),
                           Local.getAlign(), "xteam_team_variable"),
      B.getPtrTy());
  Value *Own = B.CreateAddrSpaceCast(&Local, B.getPtrTy());
  // The address of an array section lies before its private copy.
  Address.set(
      B.CreatePtrAdd(Shared, B.CreatePtrDiff(B.getInt8Ty(), Address, Own)));

  callRuntime(B, Runtime::CopyOnFirstThread, {Shared, Own, Bytes});
  B.SetInsertPoint(Call.getNextNode());
  callRuntime(B, Runtime::CopyOnFirstThread, {Own, Shared, Bytes});
}

/// For the length of a call that all threads make, points `Addresses` at a copy
/// of the first thread's variables in shared memory. If that is too small, the
/// team gets one thread instead.
static void shareDuring(CallInst &Call, ArrayRef<Use *> Addresses) {
  uint64_t Total = 0;
  for (const Use *Address : Addresses)
    Total += bytesAt(*Address);
  if (Total > policy::MaxSharedBytesOfFunction)
    return kmpc::makeSerial(*Call.getFunction());
  for (Use *Address : Addresses)
    if (bytesAt(*Address) != 0)
      share(*Address, Call);
}

// All threads of an SPMD kernel run the code around its parallel region, so
// each has its own copy of the variables that they should share there: those
// that `teams` or `target` makes private.

/// Whether `F` runs outside any parallel region of an SPMD kernel.
static bool isSpmdTeamCode(Function &F) {
  if (kmpc::hasCall(F, Fn::TargetInit)) {
    const auto Environment = kmpc::KernelEnvironment::around(F);
    return Environment && Environment->mode() == abi::SpmdMode;
  }
  return kmpc::isClangDeviceRegion(F) && F.hasOneUse() &&
         calleeOf(F.user_back()) == &F &&
         isSpmdTeamCode(*cast<CallInst>(F.user_back())->getFunction());
}

void shareTeamVariables(Module &M) {
  for (const kmpc::ParallelCall Open : kmpc::ParallelCall::in(M)) {
    if (!Open.region() || !kmpc::isClangDeviceRegion(*Open.region()) ||
        !isSpmdTeamCode(*Open->getFunction()))
      continue;
    SmallVector<Use *> Addresses;
    for (StoreInst *Capture : kmpc::storesIntoList(Open.captures()))
      if (kmpc::storedLocal(*Capture))
        Addresses.push_back(&Capture->getOperandUse(0));
    shareDuring(*Open.Call, Addresses);
  }
}

// A variable that `target` makes private has one copy, which all teams share.
// Clang gives each team its own, and in an SPMD kernel each thread.

/// Teams can communicate only through atomics. Without any, a copy for each
/// team is as good as one.
static void refuseAtomics(Function &Kernel, CallInst &Teams) {
  for (Instruction &I : instructions(Teams.getFunction()))
    if (kmpc::isVariable(I) && followAddress(I).ReadAtomically)
      return Kernel.getContext().emitError(
          "in " + omp::prettifyFunctionName(Kernel.getName()) +
          ", teams use 'atomic' on a variable that is not mapped, so each "
          "would get its own; name it in a 'map' clause");
}

static void shareAmongThreads(Function &Kernel, CallInst &Teams) {
  const SmallVector<Value *> Variables = findCommonVariables(Kernel);
  SmallVector<Use *> Addresses;
  for (Use &Passed : Teams.args())
    if (Value *Variable = getUnderlyingObject(Passed);
        isa<AllocaInst>(Variable) && is_contained(Variables, Variable))
      Addresses.push_back(&Passed);
  if (Addresses.empty())
    return;
  shareDuring(Teams, Addresses);
  IRBuilder<> B(&Teams);
  syncTeam(B);
}

void shareTargetVariables(Module &M) {
  for (Function &Kernel : M) {
    const auto Environment = kmpc::KernelEnvironment::of(Kernel);
    if (!Environment)
      continue;
    CallInst *Teams = kmpc::findTeamsCall(Kernel);
    if (Teams && Environment->get(&abi::KernelEnvironment::MaxTeams) != 1)
      refuseAtomics(Kernel, *Teams);
    if (Environment->mode() != abi::SpmdMode ||
        findCommonVariables(Kernel).empty())
      continue;
    // The address behind a reference is passed through a variable of its own.
    for (Function *Part : kmpc::findTeamCode(Kernel))
      promoteVariables(*Part);
    if (Teams)
      shareAmongThreads(Kernel, *Teams);
  }
}

} // namespace xteam::workarounds
