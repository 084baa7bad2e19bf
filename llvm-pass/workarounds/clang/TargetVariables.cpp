// A variable that `target` makes private has one copy, which all teams share.
// Clang gives each team its own, and in an SPMD kernel each thread.

#include "kmpc/Kernel.h"
#include "kmpc/Outlined.h"
#include "kmpc/Variables.h"
#include "support/Flow.h"
#include "support/OwnCalls.h"
#include "support/Simplify.h"
#include "workarounds/Workarounds.h"
#include "workarounds/clang/Sharing.h"
#include "llvm/Frontend/OpenMP/OMP.h"

namespace xteam::workarounds {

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

bool shareTargetVariables(Module &M) {
  bool Changed = false;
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
    Changed = true;
  }
  return Changed;
}

} // namespace xteam::workarounds
