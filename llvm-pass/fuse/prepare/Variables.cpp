// The compiler globalises a variable that other threads may see. In a fused
// kernel each thread has its own copy, which is the same as long as only the
// code that they all repeat writes to it.

#include "fuse/prepare/Prepare.h"

#include "fuse/model/Kernel.h"
#include "fuse/model/Reduction.h"
#include "fuse/prove/Addresses.h"
#include "fuse/prove/TeamCode.h"
#include "kmpc/Variables.h"
#include "support/Emit.h"
#include "support/Simplify.h"

namespace xteam::fuse {

using kmpc::GlobalisedVariable;

static AllocaInst *moveToStack(GlobalisedVariable Variable, uint64_t Bytes) {
  AllocaInst *Slot = createStackSlot(
      *Variable->getFunction(), Bytes,
      commonAlignment(Variable->getRetAlign().value_or(Align::Constant<16>()),
                      Bytes));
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

/// A variable whose address another holds, as in a lambda's captures, can be
/// judged only when the holder has been promoted. So this goes in rounds.
static Error moveAllToStack(Function &F, const Constructs &Found,
                            SmallVectorImpl<WeakVH> &Slots) {
  const DominatorTree DT(F);
  bool Moved = false, Stayed = false;
  for (const GlobalisedVariable Variable : GlobalisedVariable::in(F)) {
    const std::optional<uint64_t> Bytes = Variable.constantBytes();
    const bool IsTeams = !Found.regionOf(Variable.Call, DT);
    if (!Bytes && !IsTeams)
      continue;
    if (!Bytes)
      return refuse("a team has an array whose length is not a constant");
    if (IsTeams && repeatsTeamCode(Found.Map) &&
        mayBeWrittenInParallel(*Variable.Call, Found, DT)) {
      Stayed = true;
    } else {
      Slots.push_back(moveToStack(Variable, *Bytes));
      Moved = true;
    }
  }
  promoteVariables(F);
  if (Stayed && !Moved)
    return refuse("a parallel region may write to a variable of its team; "
                  "make that variable private or a reduction item");
  return Stayed ? moveAllToStack(F, Found, Slots) : Error::success();
}

Error privatiseVariables(Function &F, const Constructs &Found) {
  SmallVector<WeakVH> Slots;
  if (Error Refusal = moveAllToStack(F, Found, Slots))
    return Refusal;
  if (publishesAddress(F, Slots))
    return refuse("it stores the address of a local variable where other "
                  "threads can read it; keep that data in a mapped array");
  if (any_of(findItems(F), [](const AllocaInst *Variable) {
        return !Variable || !Variable->isStaticAlloca();
      }))
    return refuse("a reduction item has no fixed size");
  removeNeedlessLifetimes(F);
  return Error::success();
}

} // namespace xteam::fuse
