// A variable that `target` makes private has one copy, which all teams share.
// Clang gives each team its own, and in an SPMD kernel each thread.

#include "reduce/support/Kernel.h"
#include "reduce/support/Simplify.h"
#include "reduce/support/TeamCode.h"
#include "repair/Repair.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Frontend/OpenMP/OMP.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace xteam;
using namespace xteam::repair;

/// The call by which the code of `target` enters that of `teams`.
static CallInst *findTeamsCall(Function &Kernel) {
  for (Function *Part : findTeamCode(Kernel))
    if (Part->getName().ends_with("_omp_outlined"))
      return cast<CallInst>(Part->user_back());
  return nullptr;
}

/// Teams have no other way to talk, so without these their copies are enough.
static void refuseAtomics(Function &Kernel, CallInst &Teams) {
  for (Instruction &I : instructions(Teams.getFunction()))
    if (isVariable(I) && followAddress(I).ReadAtomically)
      return Kernel.getContext().emitError(
          "in " + omp::prettifyFunctionName(Kernel.getName()) +
          ", teams use 'atomic' on a variable that is not mapped, so each "
          "would get its own; name it in a 'map' clause");
}

static void shareAmongThreads(Function &Kernel, CallInst &Teams) {
  const SmallVector<Value *> Variables = findTalkedThrough(Kernel);
  SmallVector<Use *> Addresses;
  for (Use &Passed : Teams.args())
    if (Value *Variable = getUnderlyingObject(Passed);
        isa<AllocaInst>(Variable) && is_contained(Variables, Variable))
      Addresses.push_back(&Passed);
  if (Addresses.empty())
    return;
  shareDuring(Teams, Addresses);
  IRBuilder<> Builder(&Teams);
  syncTeam(Builder);
}

bool repair::shareTargetVariables(Module &M) {
  bool Changed = false;
  for (Function &Kernel : M) {
    const GlobalVariable *Environment =
        M.getNamedGlobal((Kernel.getName() + "_kernel_environment").str());
    if (!Environment)
      continue;
    CallInst *Teams = findTeamsCall(Kernel);
    if (Teams && readField(*Environment, MaxTeamsField) != 1)
      refuseAtomics(Kernel, *Teams);
    if (findTalkedThrough(Kernel).empty() ||
        readField(*Environment, ModeField) != SpmdModeBit)
      continue;
    // The address behind a reference is passed through a variable of its own.
    for (Function *Part : findTeamCode(Kernel))
      promoteVariables(*Part);
    if (Teams)
      shareAmongThreads(Kernel, *Teams);
    Changed = true;
  }
  return Changed;
}
