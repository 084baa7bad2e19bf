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

#include "support/Emit.h"
#include "support/OwnCalls.h"

namespace xteam::fuse {

/// Finds the last thread at `Exit`, also where an empty loop has skipped its
/// reduction. With a tail, ends all others there.
static void meetAfterLoop(BasicBlock &Exit, const LoneLoop &Lone,
                          ZeroedScratch &Scratch) {
  Function &F = *Exit.getParent();
  IRBuilder<> B(startOf(F));
  Value *HasMet = createStackSlot(F, B.getInt1Ty()),
        *IsLast = createStackSlot(F, B.getInt1Ty());
  B.CreateStore(B.getFalse(), HasMet);
  if (Lone.Reduces) {
    B.SetInsertPoint(Lone.Reduces->Call->getNextNode());
    B.CreateStore(B.getTrue(), HasMet);
    B.CreateStore(Lone.Reduces->Call, IsLast);
  }

  B.SetInsertPoint(Exit.getFirstInsertionPt());
  Instruction *After =
      enterIf(B, B.CreateNot(B.CreateLoad(B.getInt1Ty(), HasMet)));
  B.CreateStore(B.CreateIsNotNull(callRuntime(B, Runtime::ArriveAtGrid,
                                              Scratch.take(B, abi::WordBytes))),
                IsLast);
  if (!Lone.HasTail)
    return;
  BasicBlock *Met = After->getParent(), *Tail = Met->splitBasicBlock(After);
  BasicBlock *End = BasicBlock::Create(F.getContext(), "ended", &F);
  ReturnInst::Create(F.getContext(), End);
  B.SetInsertPoint(Met->getTerminator());
  B.CreateCondBr(B.CreateLoad(B.getInt1Ty(), IsLast), Tail, End);
  Met->getTerminator()->eraseFromParent();
}

void spreadLoneLoop(const Kernel &K, Constructs &Found, Facts &Known,
                    ZeroedScratch &Scratch) {
  if (!isEnabled(Step::SpreadLoneLoop) || Found.Map != Mapping::TeamPerTeam ||
      kmpc::hasTeamsConstruct(K.Original, K.Environment))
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
  if (Lone->HasTail || Lone->Reduces)
    meetAfterLoop(*Found.Regions.front().Exit, *Lone, Scratch);

  Found.Map = Mapping::ThreadPerTeam;
  Known = cantFail(proveBody(K.F, Found),
                   "this mapping allows all that was proven");
  Known.HasNoTeams = true;
  // What lies outside the loop has the same effect however many threads run it.
  Known.CountsTeams = false;
}

} // namespace xteam::fuse
