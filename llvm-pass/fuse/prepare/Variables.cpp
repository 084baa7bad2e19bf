// The compiler globalises a variable that other threads may see. In a fused
// kernel each thread has its own copy, which is the same as long as only the
// code that they all repeat writes to it. A variable that the threads of a
// region write goes to shared memory.

#include "fuse/prepare/Prepare.h"

#include "Rows.h"
#include "fuse/model/Kernel.h"
#include "fuse/model/LoopNest.h"
#include "fuse/model/Reduction.h"
#include "fuse/prove/Addresses.h"
#include "fuse/prove/TeamCode.h"
#include "kmpc/Variables.h"
#include "support/CallEffects.h"
#include "support/Emit.h"
#include "support/OwnCalls.h"
#include "support/Policy.h"
#include "support/Simplify.h"

namespace xteam::fuse {

using kmpc::GlobalisedVariable;

static Align alignmentOf(GlobalisedVariable Variable) {
  return commonAlignment(
      Variable->getRetAlign().value_or(Align::Constant<16>()),
      *Variable.constantBytes());
}

static Error refusePublishing() {
  return refuse("it stores the address of a local variable where other "
                "threads can read it; keep that data in a mapped array");
}

static AllocaInst *moveToStack(GlobalisedVariable Variable, uint64_t Bytes) {
  AllocaInst *Slot =
      createStackSlot(*Variable->getFunction(), Bytes, alignmentOf(Variable));
  for (CallInst *Release : Variable.releases()) {
    IRBuilder<>(Release).CreateLifetimeEnd(Slot);
    Release->eraseFromParent();
  }
  IRBuilder<> B(Variable.Call);
  B.CreateLifetimeStart(Slot);
  Variable->replaceAllUsesWith(
      B.CreateAddrSpaceCast(Slot, Variable->getType()));
  Variable->eraseFromParent();
  return Slot;
}

/// The reduction across teams takes its items from the stack, so one that the
/// team shares goes there and back.
static void copyTeamsItem(GlobalisedVariable Variable,
                          const Constructs &Found) {
  Function &F = *Variable->getFunction();
  const std::optional<Reduction> Across = findTeamsReduction(F);
  for (const unsigned Index : seq(Across ? Across->numItems() : 0)) {
    Use &Item = Across->itemUse(Index);
    if (Item->stripPointerCasts() != Variable.Call)
      continue;
    const uint64_t Bytes = *Variable.constantBytes();
    const Align Known = alignmentOf(Variable);
    AllocaInst *Copy = createStackSlot(F, Bytes, Known);
    IRBuilder<> B(Across->Call);
    B.CreateMemCpy(Copy, Known, Variable.Call, Known, Bytes);
    syncTeam(B);
    Item.set(B.CreateAddrSpaceCast(Copy, Item->getType()));
    B.SetInsertPoint(Found.TeamsMerge->Entry->getFirstInsertionPt());
    B.CreateMemCpy(Variable.Call, Known, Copy, Known, Bytes);
  }
}

/// The start of a row, if the variables are small and used only in rows. Each
/// group of a team can then have its own.
static Instruction *findStartOfOnlyUse(ArrayRef<GlobalisedVariable> Variables,
                                       const Constructs &Found) {
  if (!hasRows(Found.Map) || Found.SharedBytes > policy::MaxSharedBytesOfWave)
    return nullptr;
  Function &F = *Variables.front()->getFunction();
  const LoopNest Rows = *find_if(findLoops(F), std::mem_fn(&LoopNest::isOuter));
  BasicBlock *Body = Rows.More->getParent()->getTerminator()->getSuccessor(0);
  const DominatorTree DT(F);
  const bool AreInRows = all_of(Variables, [&](GlobalisedVariable Variable) {
    return all_of(Variable->uses(), [&](Use &U) {
      return kmpc::isCall(U.getUser(), Fn::FreeShared) ||
             (!isa<PHINode>(U.getUser()) &&
              DT.dominates(Body, cast<Instruction>(U.getUser())->getParent()));
    });
  });
  return AreInRows ? Rows.More : nullptr;
}

static Error moveToSharedMemory(ArrayRef<GlobalisedVariable> Variables,
                                Constructs &Found) {
  // Each row would need its own item of the teams' reduction.
  const auto IsTeamsItem = [](GlobalisedVariable Variable) {
    return any_of(pointersInto(Variable.Call), [](Value *Pointer) {
      return any_of(Pointer->users(),
                    [](User *U) { return isMarker(*cast<Instruction>(U)); });
    });
  };
  if (Found.Map != Mapping::TeamPerTeam &&
      (!hasRows(Found.Map) || any_of(Variables, IsTeamsItem)))
    return refuse("a parallel region may write to a variable of its team; "
                  "make that variable private or a reduction item");
  for (const GlobalisedVariable Variable : Variables)
    Found.SharedBytes +=
        alignTo(*Variable.constantBytes(), alignmentOf(Variable));
  if (Found.SharedBytes > policy::MaxStaticSharedBytes)
    return refuse("its threads share " + Twine(Found.SharedBytes) +
                  " bytes of the team's variables; use smaller ones");

  Instruction *RowStart = findStartOfOnlyUse(Variables, Found);
  const unsigned Copies = RowStart ? abi::MaxGroupsWithVariables : 1;
  Found.SharedBytes *= Copies;
  Found.GroupsHaveVariables = RowStart;
  for (const GlobalisedVariable Variable : Variables) {
    copyTeamsItem(Variable, Found);
    GlobalVariable *Shared = createSharedVariable(
        *Variable->getModule(),
        ArrayType::get(Type::getInt8Ty(Variable->getContext()),
                       Copies * *Variable.constantBytes()),
        alignmentOf(Variable), "xteam_team_variable");
    Shared->addAttribute(TeamVariableAttribute);
    for (CallInst *Release : Variable.releases())
      Release->eraseFromParent();
    Value *Address =
        ConstantExpr::getAddrSpaceCast(Shared, Variable->getType());
    if (RowStart) {
      IRBuilder<> B(RowStart);
      Value *Group = callRuntime(
          B, Runtime::InGroups,
          {callRuntime(B, Runtime::GroupRank, B.getInt32(abi::WholeTeam)),
           groupWidth(B, Found.Map)});
      Address =
          B.CreateGEP(ArrayType::get(B.getInt8Ty(), *Variable.constantBytes()),
                      Address, Group);
    }
    Variable->replaceAllUsesWith(Address);
    Variable->eraseFromParent();
  }
  return Error::success();
}

/// A variable whose address another holds, as in a lambda's captures, can be
/// judged only when the holder has been promoted. So this goes in rounds.
static Error moveAll(Function &F, Constructs &Found,
                     SmallVectorImpl<WeakVH> &Slots) {
  const DominatorTree DT(F);
  bool Moved = false;
  SmallVector<GlobalisedVariable> Stayed;
  for (const GlobalisedVariable Variable : GlobalisedVariable::in(F)) {
    const std::optional<uint64_t> Bytes = Variable.constantBytes();
    const bool IsTeams = !Found.regionOf(Variable.Call, DT);
    if (!Bytes && !IsTeams)
      continue;
    if (!Bytes)
      return refuse("a team has an array whose length is not a constant");
    if (IsTeams && repeatsTeamCode(Found.Map) &&
        mayBeWrittenInParallel(*Variable.Call, Found, DT)) {
      Stayed.push_back(Variable);
    } else {
      Slots.push_back(moveToStack(Variable, *Bytes));
      Moved = true;
    }
  }
  if (!Stayed.empty() && !Moved) {
    if (publishesAddress(
            F, to_vector_of<WeakVH>(
                   map_range(Stayed, std::mem_fn(&GlobalisedVariable::Call)))))
      return refusePublishing();
    return moveToSharedMemory(Stayed, Found);
  }
  promoteVariables(F);
  return Stayed.empty() ? Error::success() : moveAll(F, Found, Slots);
}

Error placeVariables(Function &F, Constructs &Found) {
  SmallVector<WeakVH> Slots;
  if (Error Refusal = moveAll(F, Found, Slots))
    return Refusal;
  if (publishesAddress(F, Slots))
    return refusePublishing();
  if (any_of(findItems(F), [](const AllocaInst *Variable) {
        return !Variable || !Variable->isStaticAlloca();
      }))
    return refuse("a reduction item has no fixed size");
  removeNeedlessLifetimes(F);
  return Error::success();
}

} // namespace xteam::fuse
