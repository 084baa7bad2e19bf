// If only one `distribute` loop uses the items of a teams reduction, flang
// reduces across teams at the end of that loop. Inside a `do` it then does so
// on every pass, while other teams are still in the pass before. This gives all
// iterations of such a loop to the first team, which needs no other's result.

#include "kmpc/Loops.h"
#include "kmpc/Outlined.h"
#include "support/CallGraph.h"
#include "workarounds/Workarounds.h"
#include "llvm/ADT/SCCIterator.h"

namespace xteam::workarounds {

static bool isInCycle(BasicBlock &Block) {
  for (auto Blocks = scc_begin(Block.getParent()); !Blocks.isAtEnd(); ++Blocks)
    if (Blocks.hasCycle() && is_contained(*Blocks, &Block))
      return true;
  return false;
}

/// Each function that flang outlines has one use, in the code around it.
static bool mayRepeat(Instruction &I) {
  Function &F = *I.getFunction();
  auto *Entry = F.hasOneUse() ? dyn_cast<CallInst>(F.user_back()) : nullptr;
  return isInCycle(*I.getParent()) ||
         (Entry && kmpc::isOutlinedByFlang(F) && mayRepeat(*Entry));
}

static void giveToFirstTeam(kmpc::CallbackLoop Loop) {
  Use &Chunk = *Loop.teamChunk();
  if (Chunk != Constant::getNullValue(Chunk->getType()))
    Loop->getContext().emitError(
        "flang 22 cannot reduce across teams around a 'do' whose 'distribute' "
        "loop needs its schedule; move the 'do' out of the target region");
  Chunk.set(IRBuilder<>(Loop.Call).CreateBinaryIntrinsic(
      Intrinsic::umax, Loop.tripCount(),
      ConstantInt::get(Chunk->getType(), 1)));
}

void runRepeatedReductionsInOneTeam(Module &M) {
  for (CallInst *Reduce : kmpc::callsTo(M, Fn::TeamsReduce)) {
    if (!mayRepeat(*Reduce))
      continue;
    for (Function *Part : findReached(*Reduce->getFunction()))
      for (const kmpc::CallbackLoop Loop : kmpc::CallbackLoop::in(*Part))
        if (Loop.teamChunk())
          giveToFirstTeam(Loop);

    IRBuilder<> B(Reduce);
    Value *Team = kmpc::emitCall(B, Fn::TeamNumber, B.getInt32Ty());
    Value *IsFirst = B.CreateIsNull(
        B.CreateOr(Team, kmpc::emitCall(B, Fn::ThreadNumber, B.getInt32Ty())));
    Reduce->replaceAllUsesWith(B.CreateZExt(IsFirst, Reduce->getType()));
    Reduce->eraseFromParent();
  }
}

} // namespace xteam::workarounds
