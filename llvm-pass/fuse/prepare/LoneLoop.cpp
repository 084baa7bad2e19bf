// Without `teams`, a loop has the threads of one team. Here each thread of the
// grid becomes one of them, and its reduction one across teams:
//
//   code before the region, in every thread
//   for (index over the grid) body
//   if (reduce over the grid) { merge; code after the region }

#include "fuse/prepare/Prepare.h"

#include "fuse/model/Steps.h"
#include "fuse/prove/Prove.h"
#include "fuse/prove/Spreading.h"
#include "kmpc/Outlined.h"
#include "support/Emit.h"
#include "support/OwnCalls.h"

namespace xteam::fuse {

/// Ends all threads at `Exit` but the one that has the result. An empty loop
/// may skip its reduction, and then the grid's first thread goes on.
static void leaveTailToLastThread(BasicBlock &Exit, const Reduction &R) {
  Function &F = *Exit.getParent();
  IRBuilder<> B(startOf(F));
  Value *GoesOn = createStackSlot(F, B.getInt1Ty());
  B.CreateStore(
      B.CreateIsNull(B.CreateOr(
          callRuntime(B, Runtime::TeamRank),
          callRuntime(B, Runtime::GroupRank, B.getInt32(abi::WholeTeam)))),
      GoesOn);
  B.SetInsertPoint(R.Call->getNextNode());
  B.CreateStore(R.Call, GoesOn);

  BasicBlock *Tail = Exit.splitBasicBlock(Exit.getFirstInsertionPt());
  BasicBlock *End = BasicBlock::Create(F.getContext(), "ended", &F);
  ReturnInst::Create(F.getContext(), End);
  B.SetInsertPoint(Exit.getTerminator());
  B.CreateCondBr(B.CreateLoad(B.getInt1Ty(), GoesOn), Tail, End);
  Exit.getTerminator()->eraseFromParent();
}

void spreadLoneLoop(const Kernel &K, Constructs &Found, Facts &Known) {
  if (!isEnabled(Step::SpreadLoneLoop) || Found.Map != Mapping::TeamPerTeam ||
      K.Environment.get(&abi::KernelEnvironment::MaxTeams) != 1 ||
      kmpc::findTeamsCall(K.Original))
    return;
  const std::optional<LoneLoop> Lone = findLoneLoop(K.F, Found, Known);
  if (!Lone)
    return;

  Lone->Nest.setLevel(Level::Teams);
  Lone->Nest.setSchedule({Lone->Nest.schedule().OfThreads, nullptr});
  for (CallInst *Barrier : callsTo(K.F, Runtime::GroupSync))
    Barrier->eraseFromParent();
  if (Lone->Reduces) {
    Lone->Reduces->setScope(Scope::Teams);
    Found.TeamsMerge = Found.ParallelMerges.pop_back_val();
  }
  if (Lone->HasTail)
    leaveTailToLastThread(*Found.Regions.front().Exit, *Lone->Reduces);

  Found.Map = Mapping::ThreadPerTeam;
  Known = cantFail(proveBody(K.F, Found),
                   "this mapping allows all that was proven");
  Known.HasNoTeams = true;
  // What lies outside the loop has the same effect however many threads run it.
  Known.CountsTeams = false;
}

} // namespace xteam::fuse
